/** A backlog of uneven tasks, beside a render callback that takes part of every frame. */
import { Task, TaskManager } from 'framelane';
import { isTimeToYield, yieldControl } from 'main-thread-scheduling';
import { contenders } from '../frames/contenders.ts';
import { pick } from '../harness/check.ts';
import { range, seededRandom, sum } from '../harness/numbers.ts';
import type { Workload } from '../harness/protocol.ts';
import { spin } from '../harness/spin.ts';
import { TASK_COST, type BacklogParams } from './plan.ts';
import { measureFramePeriod, nextFrame, whileRendering } from './render-loop.ts';

type Actions = (() => void)[];

/** How long the floor works at a time, until a frame has told it when the next is due. */
const PIECE = 2;

/** The least code that leaves each frame on time: it works from the paint until the next is due. */
async function bareLoop(actions: Actions, period: number): Promise<void> {
  let next = 0;
  async function workUntil(end: () => number): Promise<void> {
    await new Promise((painted) => setTimeout(painted));
    const last = end();
    do actions[next++]();
    while (next < actions.length && performance.now() < last);
  }
  let due: number | undefined;
  let frame = nextFrame();
  void frame.then((time) => (due = time + period));
  while (due === undefined && next < actions.length) {
    await workUntil(() => due ?? performance.now() + PIECE);
  }
  for (frame = nextFrame(); next < actions.length;) {
    const end = (await frame) + period;
    frame = nextFrame();
    await workUntil(() => end);
  }
}

/** Each contender's way to get through a list of actions. */
async function runnerFor(
  contender: string,
  period: number,
): Promise<(actions: Actions) => unknown> {
  if (contender === 'framelane') {
    const manager = new TaskManager({ processLimitTime: 'auto' });
    return (actions) => actions.forEach((action) => manager.enroll(new Task('normal', action)));
  }
  if (contender === 'a bare loop') return (actions) => bareLoop(actions, period);
  if (contender === 'main-thread-scheduling') {
    return async (actions) => {
      for (const action of actions) {
        if (isTimeToYield()) await yieldControl();
        action();
      }
    };
  }
  const queue = await pick(contenders, contender)();
  return (actions) => actions.forEach((action) => queue.post(action));
}

/** Even on a logarithmic scale: many short tasks and a few long ones. */
function taskCosts(size: number): number[] {
  const random = seededRandom();
  const { least, most } = TASK_COST;
  return range(size).map(() => least * (most / least) ** random());
}

export const backlog: Workload<BacklogParams> = async (contender) => {
  const period = await measureFramePeriod();
  const runAll = await runnerFor(contender, period);
  const timeBacklog = (size: number) =>
    new Promise<number>((resolve) => {
      const start = performance.now();
      let left = size;
      runAll(
        taskCosts(size).map((cost) => () => {
          spin(cost);
          if (--left === 0) resolve(performance.now() - start);
        }),
      );
    });
  return {
    async run({ size, render }) {
      const figures = await whileRendering(period, render, () => timeBacklog(size));
      return { ...figures, period, work: sum(taskCosts(size)) };
    },
  };
};
