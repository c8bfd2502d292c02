import { Pool, Task, TaskGroup, TaskManager, WorkerPool } from 'framelane';
import type {
  Job,
  MapOptions,
  PoolOptions,
  Rate,
  RetryOptions,
  TaskGroupOptions,
  TaskManagerOptions,
  TaskOptions,
  WorkerPoolOptions,
} from 'framelane';
import type {
  SchedulerPostTaskOptions,
  TaskControllerInit,
  TaskSignalAnyInit,
} from 'framelane/post-task';
import { expectTypeOf } from 'vitest';

/** The optional members that do not accept `undefined`. */
type Strict<O> = {
  [K in keyof O]-?: object extends Pick<O, K>
    ? Record<K, undefined> extends Pick<O, K>
      ? never
      : K
    : never;
}[keyof O];

expectTypeOf<
  Strict<{ strict?: number; lax?: number | undefined; needed: number }>
>().toEqualTypeOf<'strict'>();
expectTypeOf<
  | Strict<MapOptions<number>>
  | Strict<RetryOptions>
  | Strict<Rate>
  | Strict<PoolOptions>
  | Strict<TaskManagerOptions>
  | Strict<WorkerPoolOptions>
  | Strict<TaskGroupOptions<number, number>>
  | Strict<SchedulerPostTaskOptions>
  | Strict<TaskControllerInit>
  | Strict<TaskSignalAnyInit>
>().toBeNever();

declare const init: RequestInit;
declare const shared: TaskOptions;
const pool = new Pool();
const isNumber = (value: number) => value;
pool.run(() => 1, { signal: init.signal });
expectTypeOf(pool.run(() => 1, shared)).toEqualTypeOf<Promise<number>>();
expectTypeOf(pool.spawn(async () => 1).promise).toEqualTypeOf<Promise<number>>();

for (const queue of [pool, new TaskManager()]) queue.terminate('idle');
pool.run(async () => 1, { discard: (result) => expectTypeOf(result).toEqualTypeOf<number>() });
pool.spawn(async ({ attempt }) => attempt, { discard: (result) => isNumber(result) });
pool.map(['a'], (text) => text.length, { discard: (result) => isNumber(result) });
pool.map(['a'], (text) => text.length, { each: () => ({ discard: (result) => isNumber(result) }) });
pool.enroll(new Task('idle', () => 1), { discard: (result) => isNumber(result) });
new WorkerPool<{ one(): number }>().run('one', [], { discard: (result) => isNumber(result) });
// @ts-expect-error: it takes another type of result
pool.run(() => 'text', { discard: isNumber });
pool.run(() => 1, { retry: { attempts: 2, when: async () => false } });

const rows = new TaskGroup({
  key: (row: number) => row,
  run: async (row, job) => `${row + job.item}`,
});
expectTypeOf(rows.request(1)).toEqualTypeOf<Promise<string>>();
expectTypeOf(rows.add(1)).toEqualTypeOf<Job<number, string>>();
rows.on('task:error', (_, job) => expectTypeOf(job.item).toEqualTypeOf<number>());
new TaskGroup({ key: isNumber, run: async (row, job: Job<number, string>) => `${row}${job.key}` });
new TaskGroup({ key: isNumber, run: async (row, job: Task) => `${row}${job.name}` });
