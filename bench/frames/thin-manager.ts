/**
 * The least front that runs framelane's engine in frames: no status, options, events or error
 * handling. What the real front costs beyond it is the price of those.
 */
import { DEFAULT_LIMIT, NONE, StepKind } from '../../src/js/engine/generated/constants.ts';
import * as engine from '../../src/js/engine/generated/engine.js';
import { ensureWasm } from '../../src/js/engine/inline.ts';
import type { Pace } from './pace.ts';
import type { Level, Scheduling } from './scheduling.ts';

interface Task {
  /** Returning true asks for another step. */
  action: () => unknown;
  id: number;
}

export function thinManager({
  processLimitTime = DEFAULT_LIMIT,
  frames,
}: Pace = {}): Scheduling<Task> {
  ensureWasm();
  const handle = engine.create(3);
  engine.set_budget(handle, processLimitTime, Infinity, false);
  const tasks: (Task | undefined)[] = [];
  const clock = performance;
  const arm = () => engine.arm(handle, slice, false, frames, clock.now());

  function slice(cause: number): void {
    engine.wake(handle, cause, clock.now());
    for (let step, ended = NONE; (step = engine.poll(handle, ended, clock.now())) >= 0;) {
      const id = step >> 4;
      const kind: StepKind = step & 15;
      if (kind === StepKind.Overrun) ended = NONE;
      else if (tasks[id]!.action() === true) ended = (id << 1) | 1;
      else {
        tasks[id] = undefined;
        ended = id << 1;
      }
    }
    arm();
  }

  function enroll(action: () => unknown, level: Level = 1): Task {
    const answer = engine.enroll(handle, level);
    if (answer & 1) arm();
    return (tasks[answer >> 1] = { action, id: answer >> 1 });
  }

  return {
    post: enroll,
    postCancellable: enroll,
    cancel({ id }) {
      tasks[id] = undefined;
      if (engine.cancel(handle, id)) arm();
    },
    run: (action) => new Promise((resolve) => enroll(() => resolve(action()))),
    iterate: (steps) =>
      new Promise((resolve) => {
        const iterator = steps();
        enroll(() => !iterator.next().done || resolve());
      }),
  };
}
