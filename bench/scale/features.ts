/** Each feature, used by very many tasks at once. */
import { Pool, Task, TaskManager, type Queue, type TaskOptions } from 'framelane';
import { expectCount } from '../harness/check.ts';
import { range, sum } from '../harness/numbers.ts';
import type { Workload } from '../harness/protocol.ts';
import type { Feature, FeatureParams } from './plan.ts';

/** Brings `size` tasks into being, and returns what ends them. */
type Scenario = (size: number) => Finish | Promise<Finish>;
type Finish = () => Promise<void>;

const HOUR = 3_600_000;

/** Tasks that wait in a paused queue. `finish` lets it go, and checks how many ran. */
function backlog(queue: Queue, size: number, optionsOf?: (index: number) => TaskOptions) {
  let ran = 0;
  const action = () => void ran++;
  const tasks = new Array<Task>(size);
  queue.pause();
  for (let i = 0; i < size; i++)
    tasks[i] = queue.enroll(new Task('normal', action), optionsOf?.(i));
  expectCount('waiting tasks', sum(queue.status.map((row) => row.size)), size);
  const finish = async (expected: number) => {
    queue.resume();
    await queue.idle();
    expectCount('tasks run', ran, expected);
    queue.dispose();
  };
  return { tasks, finish };
}

function cancelled(
  size: number,
  cancel: (manager: TaskManager, tasks: Task[]) => void,
  options?: TaskOptions,
): Finish {
  const manager = new TaskManager();
  const { tasks, finish } = backlog(manager, size, options && (() => options));
  return () => {
    cancel(manager, tasks);
    return finish(0);
  };
}

const scenarios: Record<Feature, Scenario> = {
  enroll(size) {
    const { finish } = backlog(new TaskManager(), size);
    return () => finish(size);
  },
  cancel: (size) =>
    cancelled(size, (manager, tasks) => tasks.forEach((task) => manager.cancel(task))),
  terminate: (size) => cancelled(size, (manager) => manager.terminate('normal')),
  signal(size) {
    const controller = new AbortController();
    return cancelled(size, () => controller.abort(), { signal: controller.signal });
  },
  children(size) {
    const parent = new Pool().enroll(new Task('normal', () => new Promise(() => undefined)));
    return cancelled(size, () => parent.abort(), { parent });
  },
  partitions(size) {
    const pool = new Pool({ partitionConcurrency: 1 });
    const count = Math.ceil(size / 10);
    const { finish } = backlog(pool, size, (index) => ({ partition: `host ${index % count}` }));
    return () => finish(size);
  },
  backOffs(size) {
    const pool = new Pool({ concurrency: 'auto' });
    const count = Math.ceil(size / 10);
    const { finish } = backlog(pool, size, (index) => ({ partition: `host ${index % count}` }));
    for (let host = 0; host < count; host++) pool.backOff(host % 50, { partition: `host ${host}` });
    return () => finish(size);
  },
  inspect(size) {
    const pool = new Pool();
    const { finish } = backlog(pool, size, (index) => ({ rank: index % 1009 }));
    for (let look = 0; look < size / 1000; look++)
      expectCount('tasks listed', pool.inspect().length, Math.min(100, size));
    return () => finish(size);
  },
  // A timeout counts from the start, so these tasks must all be running.
  async timeouts(size) {
    const pool = new Pool({ concurrency: size, timeout: HOUR });
    let release: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    await new Promise<void>((allStarted) => {
      let started = 0;
      const action = () => {
        if (++started === size) allStarted();
        return released;
      };
      for (let i = 0; i < size; i++) pool.enroll(new Task('normal', action));
    });
    return async () => {
      expectCount('running tasks', sum(pool.status.map((row) => row.running)), size);
      release();
      await pool.idle();
      pool.dispose();
    };
  },
  requests(size) {
    const pool = new Pool();
    pool.pause();
    const results = pool.map(range(size), (item) => item + 1)[Symbol.asyncIterator]();
    let last: Promise<IteratorResult<number>>;
    for (let i = 0; i < size; i++) last = results.next();
    return async () => {
      pool.resume();
      expectCount('last result', (await last).value as number, size);
    };
  },
  listeners(size) {
    const pool = new Pool();
    let heard = 0;
    for (let i = 0; i < size; i++) pool.once('task:process', () => heard++);
    return async () => {
      await pool.run(() => undefined);
      expectCount('listeners called', heard, size);
    };
  },
};

export const complete: Workload<FeatureParams> = () => ({
  async run({ feature, size }) {
    const finish = await scenarios[feature](size);
    await finish();
  },
});

/** Stops at the peak, for memory to be read. */
export const hold: Workload<FeatureParams> = () => {
  let finish: Finish;
  return {
    async run({ feature, size }) {
      finish = await scenarios[feature](size);
    },
    dispose: () => finish(),
  };
};
