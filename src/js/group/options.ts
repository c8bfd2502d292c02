import { QUEUE_RULES, type QueueOptions } from '../core/options.js';
import * as is from '../support/validate.js';
import { queueLabel } from '../task/label.js';
import { BACK_OFF_RULES } from '../task/options.js';
import type { RetryOptions } from '../task/own-options.js';
import type { CheckedOptions } from '../task/record.js';
import type { Job, Key } from './job.js';

/**
 * Naming the result in `job` would keep it from being inferred. Declared as a method, so that a
 * callback may name it all the same.
 */
type Run<I, R> = { run(item: I, job: Job<I, unknown>): PromiseLike<R> }['run'];

/**
 * What the jobs of a `TaskGroup` are.
 *
 * @example
 * ```ts
 * import { TaskGroup, type TaskGroupOptions } from 'framelane';
 *
 * const options: TaskGroupOptions<number, string> = {
 *   key: (row) => row,
 *   rank: (row) => Math.abs(row - 50),
 *   run: async (row) => `row ${row}`,
 * };
 * console.log(await new TaskGroup(options).add(7).promise);
 * ```
 */
export interface TaskGroupOptions<I, R> extends QueueOptions {
  /** Items with equal keys are the same job. */
  key: (item: I) => string | number;
  /** Lower first. null cancels the job. */
  rank?: ((item: I) => number | null) | undefined;
  /** Jobs under way at once, which bounds what is held between stages. Default: no limit. */
  concurrency?: number | undefined;
  /** Keeps the jobs of a stalled host, say, from filling the group. Asked once for each job. */
  partition?: ((item: I) => string) | undefined;
  /** Jobs of one partition under way at once. Default: half of `concurrency`. */
  partitionConcurrency?: number | undefined;
  /** A job's first weight, for `maxWeight`. Assign to `job.weight` once its size is known. */
  weight?: ((item: I) => number) | undefined;
  /** No job starts that would take the weight under way past this. A heavier job runs alone. */
  maxWeight?: number | undefined;
  /**
   * How a key that has failed backs off before `update` runs it again. Default: from 500 ms, doubling
   * up to 30 s, with no jitter. With `when: () => false` it never does.
   */
  failures?: Omit<RetryOptions, 'attempts'> | undefined;
  /** How long a cancelled job that does not stop keeps its slot, before `'task:stuck'`. Default 60,000. */
  grace?: number | undefined;
  /** Pass `job` as the `parent` of each stage. */
  run: Run<I, R>;
}

/** @internal */
export const GROUP_RULES: is.Rules<TaskGroupOptions<never, never>> = is.merged(QUEUE_RULES, {
  key: is.callable,
  rank: is.callable,
  concurrency: is.count,
  partition: is.callable,
  partitionConcurrency: is.count,
  weight: is.callable,
  maxWeight: is.positive,
  failures: (value: unknown, name: string) => is.checked(value, BACK_OFF_RULES, [], `${name}.`),
  grace: is.nonNegative,
  run: is.callable,
});

/** @internal Calls the `key` callback, and checks what it returns. */
export function keyOf<I, R>(options: TaskGroupOptions<I, R>, item: I): Key {
  let key;
  try {
    key = options.key(item);
  } catch (cause) {
    throw threw(options, 'the key callback', cause);
  }
  return typeof key === 'string' ? key : is.key(key, 'the key of an item');
}

/** @internal The same for `rank`. NaN stands for null, so that ranks stay bare numbers. */
export function rankOf<I, R>(options: TaskGroupOptions<I, R>, item: I, key: Key): number {
  const callback = options.rank;
  let rank;
  try {
    rank = callback ? callback(item) : 0;
  } catch (cause) {
    throw threw(options, `the rank callback, for key "${key}",`, cause);
  }
  if (typeof rank === 'number' && !Number.isNaN(rank)) return rank;
  return rank === null ? NaN : is.anyNumber(rank, `the rank of key "${key}"`);
}

/** @internal The same for `partition` and `weight`, if the group has either. */
export function optionsOf<I, R>(
  options: TaskGroupOptions<I, R>,
  item: I,
  key: Key,
): CheckedOptions | undefined {
  if (!options.partition && !options.weight) return undefined;
  const ask = <T>(name: 'partition' | 'weight', rule: is.Rule<T>) => {
    const callback = options[name];
    let answer;
    try {
      answer = callback?.(item);
    } catch (cause) {
      throw threw(options, `the ${name} callback, for key "${key}",`, cause);
    }
    return callback && rule(answer, `the ${name} of key "${key}"`);
  };
  return { partition: ask('partition', is.string), weight: ask('weight', is.weight) };
}

function threw({ name }: QueueOptions, who: string, cause: unknown): Error {
  const place = name === undefined ? '' : `${queueLabel(name)}: `;
  return new Error(
    `${place}${who} threw ${cause instanceof Error ? cause.message : is.show(cause)}`,
    {
      cause,
    },
  );
}
