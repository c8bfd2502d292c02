import { isObject } from './is-object.js';

/**
 * What an action returns: a value, a promise of one, or a generator. Each `yield` of a generator is
 * a place where the task may be paused or cancelled.
 *
 * @example
 * ```ts
 * import { TaskManager, type Outcome } from 'framelane';
 *
 * function* sum(values: number[]): Outcome<number> {
 *   let total = 0;
 *   for (const value of values) {
 *     total += value;
 *     yield;
 *   }
 *   return total;
 * }
 * console.log(await new TaskManager().run(() => sum([1, 2, 3]))); // 6
 * ```
 */
export type Outcome<T> = T | PromiseLike<T> | Generator<unknown, T> | AsyncGenerator<unknown, T>;

/** @internal */
export type Steps = Generator<unknown, unknown> | AsyncGenerator<unknown, unknown>;

/** @internal */
export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isObject(value) && typeof value.then === 'function';
}

/** @internal Other iterators have no `throw`, and are results like any other. */
export function isGenerator(value: unknown): value is Steps {
  return isObject(value) && typeof value.next === 'function' && typeof value.throw === 'function';
}

/** @internal Runs a generator's `finally` blocks to their end, through any `yield` in them. */
export function close(steps: Steps, step = steps.return(undefined)): Promise<void> | undefined {
  for (; !isThenable(step); step = steps.next()) if (step.done) return undefined;
  return step.then((result) => close(steps, result));
}
