/** The same code, written for the standard, on each implementation of it. */
import * as facade from 'framelane/post-task';
import { installPolyfill } from '../frames/contenders.ts';
import { expectCount, pick } from '../harness/check.ts';
import type { Workload } from '../harness/protocol.ts';

interface Standard {
  scheduler: { postTask(action: () => number, options?: { signal: AbortSignal }): Promise<number> };
  TaskController: new () => { signal: AbortSignal };
}

const implementations: Record<string, () => Standard | Promise<Standard>> = {
  'framelane/post-task': () => facade,
  postTask: () => globalThis,
  'scheduler-polyfill': () => installPolyfill().then(() => globalThis),
};

function posting({ withSignal }: { withSignal: boolean }): Workload {
  return async (contender) => {
    const { scheduler, TaskController } = await pick(implementations, contender)();
    return {
      async run({ size }) {
        const options = withSignal ? { signal: new TaskController().signal } : undefined;
        let ran = 0;
        const action = () => ++ran;
        for (let i = 1; i < size; i++) void scheduler.postTask(action, options);
        expectCount('result of the last task', await scheduler.postTask(action, options), size);
      },
    };
  };
}

export const post = posting({ withSignal: false });
export const postWithSignal = posting({ withSignal: true });
