import { isObject } from '../support/is-object.js';
import * as is from '../support/validate.js';
import type { TaskPriority } from './names.js';
import { Task } from './task.js';

/**
 * How one task is to be run. Every time is in milliseconds.
 *
 * @example
 * ```ts
 * import { Pool, type TaskOptions } from 'framelane';
 *
 * const options: TaskOptions = { priority: 'critical', name: 'style', timeout: 5000, retry: 3 };
 * await new Pool().run(async () => 'loaded', options);
 * ```
 */
export interface TaskOptions {
  /** Default: the parent's; else the task's own, which for `run` and `map` is `'normal'`. */
  priority?: TaskPriority;
  /** Order within a priority: lower first, ties in order of enrolment. Default: the parent's, or 0. */
  rank?: number;
  /** Shown in errors, overrun reports and traces. */
  name?: string;
  /** Cancels the task when it aborts. One signal may serve any number of tasks. */
  signal?: AbortSignal;
  /** The task follows its parent's priority, rank and cancellation, in whatever queue each is. */
  parent?: Task;
  /** The task does not start sooner than this after it is enrolled. */
  delay?: number;
  /** Per attempt, from its start. Rejects with a `TimeoutError` `DOMException`. */
  timeout?: number;
  /** `retry: 3` means `{ attempts: 3 }`. */
  retry?: number | RetryOptions;
  /** What the task takes from each weighted rate, at most 1e12. Default 1. */
  weight?: number;
  /** Counts against `partitionConcurrency`: a host name, say. */
  partition?: string;
  /** Receives a result that arrives after cancellation or timeout, to free it. */
  discard?: (result: unknown) => void;
  /** Worker tasks: moved, not copied. Refused together with `retry`. */
  transfer?: Transferable[];
  /** Worker tasks: equal keys run in the same worker. */
  affinity?: string | number;
}

/**
 * How a task is tried again after it fails or times out.
 *
 * @example
 * ```ts
 * import { Pool, type RetryOptions } from 'framelane';
 *
 * const retry: RetryOptions = { attempts: 5, minDelay: 10, when: (error) => error === 'busy' };
 * await new Pool({ retry }).run((task) => (task.attempt < 3 ? Promise.reject('busy') : 'served'));
 * ```
 */
export interface RetryOptions {
  /** Tries in all, the first included. */
  attempts: number;
  /** The first back-off, before jitter. Default 100. */
  minDelay?: number;
  /** Caps the back-off, jitter included. Default: 30,000, or `minDelay` if that is more. */
  maxDelay?: number;
  /** How much longer each back-off is than the last. Default 2. */
  factor?: number;
  /** Default `'full'`: anywhere from 0 to the back-off. */
  jitter?: 'full' | 'equal' | 'decorrelated' | 'none';
  /** false: give up. A number: wait that long instead (Retry-After). */
  when?: (error: unknown, attempt: number) => boolean | number;
}

/** @internal Options that have been checked. Many tasks may share them, so they never change. */
export interface Terms extends Readonly<TaskOptions> {
  readonly retry?: RetryOptions;
  /** Set by `yield()` alone. */
  readonly continuation?: boolean;
}

const RETRY_RULES: is.Rules<RetryOptions> = {
  attempts: is.count,
  minDelay: is.finite,
  maxDelay: is.nonNegative,
  factor: is.numeric('finite, and 1 or more', (factor) => factor >= 1 && factor < Infinity),
  jitter: is.oneOf('full', 'equal', 'decorrelated', 'none'),
  when: is.callable,
};

/** @internal */
export const aTask = is.satisfying<Task>('a Task', (value) => value instanceof Task);

/** @internal */
export const TASK_RULES: is.Rules<TaskOptions> = {
  priority: is.string,
  rank: is.anyNumber,
  name: is.string,
  // Not `instanceof`: a signal may come from another frame.
  signal: is.satisfying(
    'an AbortSignal',
    (value) => isObject(value) && 'aborted' in value && 'addEventListener' in value,
  ),
  parent: aTask,
  delay: is.finite,
  timeout: is.positive,
  retry: (value, name) =>
    isObject(value)
      ? is.checked(value, RETRY_RULES, ['attempts'], `${name}.`)
      : { attempts: is.count(value, name) },
  // Rates keep a running sum, in which a larger weight would swallow the small ones.
  weight: is.numeric('from 0 to 1e12', (weight) => weight >= 0 && weight <= 1e12),
  partition: is.string,
  discard: is.callable,
  transfer: is.satisfying('an array', Array.isArray),
  affinity: is.key,
};

/** @internal */
export function toTerms(options: TaskOptions | undefined): Terms | undefined {
  return options === undefined ? undefined : (is.checked(options, TASK_RULES) as Terms);
}
