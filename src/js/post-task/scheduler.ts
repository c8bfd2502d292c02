import {
  DEFAULT_PRIORITY,
  isSignal,
  type TaskPriority,
  toDelay,
  toDictionary,
  toPriority,
} from './arguments.js';
import { carry, type Context, current } from './context.js';
import { getTaskManager, post, postLater } from './posting.js';
import { PrioritySource } from './priority-source.js';

/**
 * The options of `scheduler.postTask`.
 *
 * @example
 * ```ts
 * import { scheduler, type SchedulerPostTaskOptions } from 'framelane/post-task';
 *
 * const options: SchedulerPostTaskOptions = { priority: 'background', delay: 10 };
 * await scheduler.postTask(() => console.log('later'), options);
 * ```
 */
export interface SchedulerPostTaskOptions {
  /** Fixed for good. Default: that of `signal` if it is a `TaskSignal`, else `'user-visible'`. */
  priority?: TaskPriority | undefined;
  /** Rejects the task with its reason, until the callback has returned. */
  signal?: AbortSignal | undefined;
  /** Milliseconds before the task joins the line. */
  delay?: number | undefined;
}

/**
 * The type of `scheduler`.
 *
 * @example
 * ```ts
 * import { scheduler, type Scheduler } from 'framelane/post-task';
 *
 * const draw = (on: Scheduler) => on.postTask(() => console.log('drawn'));
 * await draw(scheduler);
 * ```
 */
export interface Scheduler {
  /**
   * Runs `callback` in its turn, and settles as it does. Bad arguments reject with a `TypeError`.
   *
   * @example
   * ```ts
   * import { scheduler } from 'framelane/post-task';
   *
   * console.log(await scheduler.postTask(() => 6 * 7, { priority: 'user-blocking' })); // 42
   * ```
   */
  postTask<T>(callback: () => T, options?: SchedulerPostTaskOptions): Promise<Awaited<T>>;

  /**
   * Lets more urgent tasks and the next frame go first, and resumes ahead of the other tasks of its
   * priority. It inherits the priority and signal of the calling task, as long as that task has
   * awaited nothing but `yield()`.
   *
   * @example
   * ```ts
   * import { scheduler } from 'framelane/post-task';
   *
   * await scheduler.postTask(async () => {
   *   for (const layer of ['water', 'roads', 'labels']) {
   *     console.log(layer);
   *     await scheduler.yield();
   *   }
   * });
   * ```
   */
  yield(): Promise<void>;

  /** @internal */
  readonly [Symbol.toStringTag]: string;
}

const DEFAULT_CONTEXT: Context = { priority: DEFAULT_PRIORITY };

/**
 * The scheduler of the Prioritized Task Scheduling standard, within a budget for each frame.
 *
 * @example
 * ```ts
 * import { scheduler } from 'framelane/post-task';
 *
 * await Promise.all([
 *   scheduler.postTask(() => console.log('second'), { priority: 'background' }),
 *   scheduler.postTask(() => console.log('first')),
 * ]);
 * ```
 */
export const scheduler: Scheduler = {
  // Vue makes proxies only of objects without one.
  [Symbol.toStringTag]: 'Scheduler',

  postTask(callback, options) {
    // Whatever is thrown in here becomes a rejection, as the standard asks.
    return new Promise((resolve, reject) => {
      if (typeof callback !== 'function') throw new TypeError('callback must be a function');
      const { delay = 0, priority, signal } = toDictionary(options, 'options');
      const wait = toDelay(delay);
      const posting = { callback, context: toContext(priority, signal), resolve, reject };
      if (signal?.aborted) posting.reject(signal.reason);
      else if (wait) postLater(posting, wait);
      else post(posting);
    });
  },

  yield() {
    try {
      // This very promise is returned: the manager counts on its caller being the next to run.
      const continuation = getTaskManager().yield(current ?? DEFAULT_CONTEXT);
      if (current) carry(current, continuation);
      return continuation;
    } catch (error) {
      return Promise.reject(error as Error);
    }
  },
};

function toContext(priority: unknown, signal: unknown): Context {
  const fixed = priority === undefined ? undefined : toPriority(priority);
  if (signal === undefined) return fixed ? { priority: fixed } : DEFAULT_CONTEXT;
  if (!isSignal(signal)) throw new TypeError('signal must be an AbortSignal');
  const parent = fixed ? undefined : PrioritySource.of(signal)?.parent;
  return parent ? { parent, signal } : { priority: fixed ?? DEFAULT_PRIORITY, signal };
}
