import * as is from '../support/validate.js';
import type { Task } from '../task/task.js';

/** @internal */
export type Key = string | number;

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
export interface TaskGroupOptions<I, R> {
  /** Items with equal keys are the same job. */
  key: (item: I) => string | number;
  /** Lower first. null cancels the job. */
  rank?: (item: I) => number | null;
  /** Jobs under way at once, which bounds what is held between stages. Default: no limit. */
  concurrency?: number;
  /** Pass `job` as the `parent` of each stage. */
  run: (item: I, job: Task) => PromiseLike<R>;
}

/** @internal */
export const GROUP_RULES = {
  key: is.callable,
  rank: is.callable,
  concurrency: is.count,
  run: is.callable,
};

/** @internal Calls the `key` callback, and checks what it returns. */
export function keyOf<I>(options: TaskGroupOptions<I, unknown>, item: I): Key {
  let key;
  try {
    key = options.key(item);
  } catch (cause) {
    throw threw('the key callback', cause);
  }
  return typeof key === 'string' ? key : is.key(key, 'the key of an item');
}

/** @internal The same for `rank`. NaN stands for null, so that ranks stay bare numbers. */
export function rankOf<I>(options: TaskGroupOptions<I, unknown>, item: I, key: Key): number {
  const callback = options.rank;
  let rank;
  try {
    rank = callback ? callback(item) : 0;
  } catch (cause) {
    throw threw(`the rank callback, for key "${key}",`, cause);
  }
  if (typeof rank === 'number' && !Number.isNaN(rank)) return rank;
  return rank === null ? NaN : is.anyNumber(rank, `the rank of key "${key}"`);
}

function threw(who: string, cause: unknown): Error {
  return new Error(`${who} threw ${cause instanceof Error ? cause.message : is.show(cause)}`, {
    cause,
  });
}
