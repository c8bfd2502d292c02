import { fromAnotherCopy } from '../support/copies.js';
import { isObject } from '../support/is-object.js';
import * as is from '../support/validate.js';
import type { Listed } from './names.js';
import type { OwnOptions, RetryOptions } from './own-options.js';
import type { CheckedOptions } from './record.js';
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
export interface TaskOptions<T = unknown, Priority = string> extends OwnOptions<T, Priority> {
  /** The task follows its parent's priority, rank and cancellation, in whatever queue each is. */
  parent?: Task | undefined;
}

/** The options for a task that has been made already. */
export type OptionsFor<K extends Task, Given, Known> = TaskOptions<
  Awaited<K['promise']>,
  Listed<Given, Known>
>;

/** A task whose `Own` priority the queue has, or that is `Given` another. */
export type Enrollable<Own extends string, Given, Known> = Task<unknown, unknown[], Own> &
  ([Given] extends [never]
    ? [Own] extends [Listed<Own, Known>]
      ? unknown
      : { priority: Known }
    : unknown);

/** @internal */
export const BACK_OFF_RULES: is.Rules<Omit<RetryOptions, 'attempts'>> = {
  minDelay: is.finite,
  maxDelay: is.nonNegative,
  factor: is.numeric('finite, and 1 or more', (factor) => factor >= 1 && factor < Infinity),
  jitter: is.oneOf('full', 'equal', 'decorrelated', 'none'),
  when: is.callable,
};

const RETRY_RULES: is.Rules<RetryOptions> = is.merged({ attempts: is.count }, BACK_OFF_RULES);

/** @internal */
export const aTask: is.Rule<Task> = (value, name) => {
  if (value instanceof Task) return value as Task;
  const isAlike =
    isObject(value) && ['uuid', 'attempt', 'abort'].every((member) => member in value);
  throw isAlike ? fromAnotherCopy(name) : is.invalid(name, 'a Task', value);
};

/** Not by `instanceof`: a signal may come from another frame. */
const aSignal: is.Rule<unknown> = (value, name) => {
  if (value === null) return undefined;
  if (isObject(value) && 'aborted' in value && 'addEventListener' in value) return value;
  throw is.invalid(name, 'an AbortSignal', value);
};

/** @internal */
export const aRetry: is.Rule<RetryOptions> = (value, name) =>
  isObject(value)
    ? is.checked(value, RETRY_RULES, ['attempts'], `${name}.`)
    : { attempts: is.count(value, name) };

/** @internal */
export const TASK_RULES: is.Rules<TaskOptions> = {
  priority: is.string,
  rank: is.anyNumber,
  name: is.string,
  signal: aSignal,
  parent: aTask,
  delay: is.finite,
  timeout: is.positive,
  retry: aRetry,
  weight: is.weight,
  partition: is.string,
  discard: is.callable,
  transfer: is.satisfying('an array', Array.isArray),
  onYield: is.callable,
  affinity: is.key,
};

/** @internal */
export function checkOptions(options: unknown): CheckedOptions | undefined {
  return options === undefined ? undefined : (is.checked(options, TASK_RULES) as CheckedOptions);
}
