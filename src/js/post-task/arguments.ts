/** Converts arguments as Web IDL does, so that what a browser accepts or refuses is the same here. */

/** @internal Highest first. */
export const PRIORITIES: TaskPriority[] = ['user-blocking', 'user-visible', 'background'];

/** @internal */
export const DEFAULT_PRIORITY = 'user-visible';

/**
 * The priorities of the standard. The default is `'user-visible'`.
 *
 * @example
 * ```ts
 * import { scheduler, type TaskPriority } from 'framelane/post-task';
 *
 * const priority: TaskPriority = 'background';
 * await scheduler.postTask(() => console.log('labels'), { priority });
 * ```
 */
export type TaskPriority = 'user-blocking' | 'user-visible' | 'background';

const NO_MEMBERS = {};

/** @internal */
export function toDictionary<Members>(value: Members | undefined, name: string): Partial<Members> {
  if (value === undefined || value === null) return NO_MEMBERS;
  if (typeof value === 'object' || typeof value === 'function') return value;
  throw new TypeError(`${name} must be an object, not a ${typeof value}`);
}

/** @internal */
export function toPriority(value: unknown, name = 'priority'): TaskPriority {
  const priority = String(value) as TaskPriority;
  if (PRIORITIES.includes(priority)) return priority;
  throw new TypeError(`${name} must be one of ${PRIORITIES.join(', ')}, not "${priority}"`);
}

/** @internal */
export function toDelay(value: number): number {
  const delay = Math.trunc(value);
  if (delay >= 0 && delay <= Number.MAX_SAFE_INTEGER) return delay;
  throw new TypeError(`delay must be from 0 to 2 ** 53 - 1, not ${delay}`);
}

/** @internal Not `instanceof`: a signal may come from another frame. */
export function isSignal(value: unknown): value is AbortSignal {
  return typeof value === 'object' && !!value && 'aborted' in value && 'addEventListener' in value;
}
