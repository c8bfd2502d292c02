/** The promises that hold for a page as a whole, each measured from outside the library. */
import * as framelane from 'framelane';
import { expectCount, pick } from '../harness/check.ts';
import { percentile, range, sum } from '../harness/numbers.ts';
import type { Workload } from '../harness/protocol.ts';
import { spin } from '../harness/spin.ts';
import { BARE_LOOPS, BETWEEN, MANAGERS, POOL_STEP, SHARED_STEP } from './plan.ts';

const { Pool, TaskManager } = framelane;

const load = async <Module>(name: string) =>
  (await import(new URL(name, location.href).href)) as Module;

/** Calls `onFrame` at the start of every frame, until `work` is done. */
async function watchFrames(onFrame: () => void, work: () => Promise<unknown>): Promise<void> {
  let request = requestAnimationFrame(function watch() {
    request = requestAnimationFrame(watch);
    onFrame();
  });
  await new Promise(requestAnimationFrame);
  await work();
  cancelAnimationFrame(request);
}

/** Returns the longest that a timer was kept waiting during `work`. */
async function longestTimerWait(work: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const note = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(note, 1);
  await work();
  note();
  clearInterval(timer);
  return longest;
}

/** `size` counts frames. The last manager of all has the most urgent work. */
export const sharedBudget: Workload = async () => {
  const copies = await Promise.all(
    range(3).map((copy) => load<typeof framelane>(`framelane.js?${copy}`)),
  );
  const crate = await load<{ default(): Promise<unknown>; keep_busy(step: () => boolean): void }>(
    'framelane_bench.js',
  );
  await crate.default();
  return {
    async run({ size }) {
      const perFrame: number[] = [];
      let urgent = 0;
      function step(isUrgent: boolean): boolean {
        const start = performance.now();
        spin(SHARED_STEP);
        const took = performance.now() - start;
        perFrame[perFrame.length - 1] += took;
        if (isUrgent) urgent += took;
        return perFrame.length < size;
      }
      let [total, urgentShare, p95] = [0, 0, 0];
      const onFrame = () => {
        if (perFrame.push(0) !== size) return;
        [total, p95] = [sum(perFrame), percentile(perFrame, 95)];
        urgentShare = (100 * urgent) / total;
      };
      await watchFrames(onFrame, () => {
        crate.keep_busy(() => step(false));
        const runs = range(MANAGERS).map((index) => {
          const isUrgent = index === MANAGERS - 1;
          const priority = isUrgent ? 'critical' : ['normal', 'idle'][index % 2];
          function* steps() {
            while (step(isUrgent)) yield;
          }
          return new copies[index % 3].TaskManager().run(steps, { priority });
        });
        return Promise.all(runs);
      });
      return { p95, urgentShare, mean: total / size };
    },
  };
};

export const awaitedTasks: Workload = () => ({
  async run({ size }) {
    const manager = new TaskManager();
    async function awaitEach(between: number): Promise<void> {
      for (let task = 0; task < size; task++) {
        expectCount('result', await manager.run(() => task), task);
        spin(between);
      }
    }
    let frames = -1;
    await watchFrames(
      () => frames++,
      () => awaitEach(0),
    );
    return { frames, hold: await longestTimerWait(() => awaitEach(BETWEEN)) };
  },
});

export const poolHold: Workload = (contender) => {
  let longestStep = 0;
  const step = () => {
    const start = performance.now();
    spin(POOL_STEP);
    longestStep = Math.max(longestStep, performance.now() - start);
  };
  const map = (size: number) =>
    new Pool().map(range(size), () => Promise.resolve(step())).toArray();
  async function loop(size: number): Promise<void> {
    for (let left = size; left > 0; left--) {
      step();
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  const works: Record<string, (size: number) => Promise<unknown>> = {
    map,
    'ten maps': (size) => Promise.all(range(10).map(() => map(Math.ceil(size / 10)))),
    [BARE_LOOPS]: (size) => Promise.all(range(10).map(() => loop(Math.ceil(size / 10)))),
    'work after an await': (size) =>
      new Pool({ concurrency: 100 }).map(range(size), () => Promise.resolve().then(step)).toArray(),
    'async generator': (size) =>
      new Pool().run(async function* () {
        for (let left = size; left > 0; left--) {
          for (let awaits = 0; awaits < 3; awaits++) await Promise.resolve();
          yield step();
        }
      }),
  };
  return {
    async run({ size }) {
      longestStep = 0;
      const wait = await longestTimerWait(() => pick(works, contender)(size));
      return { beyondStep: wait - longestStep };
    },
  };
};
