/** Tasks that do nothing but count, so that the cost is the scheduler's own. */
import { expectCount, pick } from '../harness/check.ts';
import { range, shuffled } from '../harness/numbers.ts';
import type { Params, Trial, Workload } from '../harness/protocol.ts';
import { contenders } from './contenders.ts';
import type { Level, Scheduling } from './scheduling.ts';

export const enroll: Workload = async (contender) => enrolling(await pick(contenders, contender)());

export function enrolling(queue: Pick<Scheduling, 'post'>): Trial {
  let left = 0;
  let finish: () => void;
  const action = () => {
    if (--left === 0) finish();
  };
  return {
    async run({ size }) {
      left = size;
      await new Promise<void>((resolve) => {
        finish = resolve;
        for (let i = 0; i < size; i++) queue.post(action);
      });
      expectCount('tasks run', size - left, size);
    },
  };
}

export const cancel: Workload = async (contender) => {
  const queue = await pick(contenders, contender)();
  let order: number[] = [];
  let ran = 0;
  const action = () => void ran++;
  return {
    prepare({ size }: Params) {
      if (order.length !== size) order = shuffled(range(size));
    },
    async run({ size }) {
      const handles = new Array<unknown>(size);
      for (let i = 0; i < size; i++) handles[i] = queue.postCancellable(action, (i % 3) as Level);
      for (let i = 0; i < size; i++) queue.cancel(handles[order[i]]);
      // A last task at the lowest priority makes a queue sweep what it only marked as cancelled.
      await new Promise<void>((resolve) => queue.postCancellable(() => resolve(), 2));
      expectCount('cancelled tasks that ran', ran, 0);
    },
  };
};

export const promises: Workload = async (contender) => {
  const queue = await pick(contenders, contender)();
  let [ran, wanted] = [0, 0];
  let finish: () => void;
  const action = () => {
    if (++ran === wanted) finish();
    return 1;
  };
  return {
    async run({ size }) {
      [ran, wanted] = [0, size];
      const allRun = new Promise<void>((resolve) => (finish = resolve));
      // Awaiting every promise would add the same large cost to each contender, and not all of
      // them settle in order.
      let last;
      for (let i = 0; i < size; i++) last = queue.run(action);
      await allRun;
      expectCount('result of the last task', (await last) ?? 0, 1);
    },
  };
};

export const steps: Workload = async (contender) => {
  const queue = await pick(contenders, contender)();
  let [taken, wanted] = [0, 0];
  function* count() {
    for (taken = 0; taken < wanted; taken++) yield;
  }
  return {
    async run({ size }) {
      wanted = size;
      await queue.iterate(count);
      expectCount('steps taken', taken, size);
    },
  };
};
