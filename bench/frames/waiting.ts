/** Workloads on tasks that never get their turn. */
import { Task, TaskManager } from 'framelane';
import { expectCount } from '../harness/check.ts';
import { sum } from '../harness/numbers.ts';
import type { Workload } from '../harness/protocol.ts';

const action = () => undefined;

function pausedQueue() {
  const manager = new TaskManager();
  manager.pause();
  const expectWaiting = (size: number) =>
    expectCount('waiting tasks', sum(manager.status.map((row) => row.size)), size);
  const fill = (size: number) => {
    for (let i = 0; i < size; i++) manager.enroll(new Task('normal', action));
    expectWaiting(size);
  };
  return { manager, fill, expectWaiting };
}

export const terminate: Workload = () => {
  const { manager, fill, expectWaiting } = pausedQueue();
  return {
    prepare: ({ size }) => fill(size),
    async run() {
      manager.terminate('normal');
      await manager.idle();
      expectWaiting(0);
    },
  };
};

export const waiting: Workload = () => {
  const { manager, fill } = pausedQueue();
  return {
    run: ({ size }) => void fill(size),
    dispose: () => manager.dispose(),
  };
};
