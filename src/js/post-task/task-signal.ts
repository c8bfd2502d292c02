import { DEFAULT_PRIORITY, type TaskPriority, toDictionary, toPriority } from './arguments.js';
import type { TaskPriorityChangeEvent } from './priority-change-event.js';
import { PrioritySource } from './priority-source.js';

/**
 * The options of `TaskSignal.any`.
 *
 * @example
 * ```ts
 * import { TaskSignal, type TaskSignalAnyInit } from 'framelane/post-task';
 *
 * const init: TaskSignalAnyInit = { priority: 'background' };
 * console.log(TaskSignal.any([], init).priority); // 'background'
 * ```
 */
export interface TaskSignalAnyInit {
  /** A fixed priority, or a `TaskSignal` whose priority to follow. Default `'user-visible'`. */
  priority?: TaskPriority | (AbortSignal & { readonly priority: TaskPriority }) | undefined;
}

type Handler = (this: TaskSignal, event: TaskPriorityChangeEvent) => unknown;
type Listener = EventListenerOrEventListenerObject;

const handlers = new WeakMap<TaskSignal, Handler>();

/**
 * An `AbortSignal` with a priority. It comes from a `TaskController` or from `TaskSignal.any`.
 *
 * @example
 * ```ts
 * import { TaskController, TaskSignal } from 'framelane/post-task';
 *
 * const { signal } = new TaskController({ priority: 'background' });
 * console.log(signal instanceof TaskSignal, signal instanceof AbortSignal, signal.priority);
 * ```
 */
export class TaskSignal extends AbortSignal {
  /**
   * A signal that aborts when any of `signals` does.
   *
   * @example
   * ```ts
   * import { scheduler, TaskController, TaskSignal } from 'framelane/post-task';
   *
   * const view = new TaskController();
   * const tile = new AbortController();
   * const signal = TaskSignal.any([view.signal, tile.signal], { priority: view.signal });
   * await scheduler.postTask(() => console.log('decoded'), { signal });
   * ```
   */
  static override any(signals: Iterable<AbortSignal>, init?: TaskSignalAnyInit): TaskSignal {
    // Node takes only an array. Anything that is no sequence is left for the platform to refuse.
    const signal = AbortSignal.any(typeof signals === 'object' ? [...signals] : signals);
    const { priority = DEFAULT_PRIORITY } = toDictionary(init, 'init');
    prioritize(signal, PrioritySource.of(priority) ?? toPriority(priority));
    return signal as TaskSignal;
  }

  /** The priority of the tasks that were posted with this signal and no `priority` of their own. */
  get priority(): TaskPriority {
    return sourceOf(this).priority;
  }

  /** Called after each change of priority. */
  get onprioritychange(): Handler | null {
    return handlers.get(this) ?? null;
  }

  set onprioritychange(handler: Handler | null) {
    if (typeof handler === 'function') {
      handlers.set(this, handler);
      this.addEventListener('prioritychange', callHandler);
    } else {
      handlers.delete(this);
      this.removeEventListener('prioritychange', callHandler);
    }
  }

  /** As on any `AbortSignal`, with `prioritychange` besides `abort`. */
  override addEventListener(
    type: 'prioritychange',
    listener: Handler,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener(
    type: string,
    listener: Listener,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener(
    type: string,
    listener: Handler | Listener,
    options?: boolean | AddEventListenerOptions,
  ): void {
    super.addEventListener(type, listener as Listener, options);
    if (type === 'prioritychange') sourceOf(this).retain();
  }

  /** Removes a listener of either event. */
  declare removeEventListener: AbortSignal['removeEventListener'] &
    ((type: 'prioritychange', listener: Handler, options?: boolean | EventListenerOptions) => void);

  /** @internal */
  get [Symbol.toStringTag](): string {
    return 'TaskSignal';
  }
}

/** @internal Only the platform can make a signal that `fetch` accepts, so one of its own is used. */
export function prioritize(
  signal: AbortSignal,
  origin: TaskPriority | PrioritySource,
): PrioritySource {
  Object.setPrototypeOf(signal, TaskSignal.prototype);
  return new PrioritySource(signal, origin);
}

function sourceOf(signal: TaskSignal): PrioritySource {
  const source = PrioritySource.known(signal);
  if (!source) throw new TypeError('this is not a TaskSignal');
  return source;
}

function callHandler(this: TaskSignal, event: Event): void {
  handlers.get(this)?.call(this, event as TaskPriorityChangeEvent);
}
