import { DEFAULT_PRIORITY, type TaskPriority, toDictionary, toPriority } from './arguments.js';
import type { PrioritySource } from './priority-source.js';
import { prioritize, type TaskSignal } from './task-signal.js';

/**
 * The options of a `TaskController`.
 *
 * @example
 * ```ts
 * import { TaskController, type TaskControllerInit } from 'framelane/post-task';
 *
 * const init: TaskControllerInit = { priority: 'user-blocking' };
 * console.log(new TaskController(init).signal.priority); // 'user-blocking'
 * ```
 */
export interface TaskControllerInit {
  /** Default `'user-visible'`. */
  priority?: TaskPriority | undefined;
}

/**
 * An `AbortController` that can also change the priority of the tasks posted with its signal.
 *
 * @example
 * ```ts
 * import { scheduler, TaskController } from 'framelane/post-task';
 *
 * const tile = new TaskController({ priority: 'background' });
 * const decoded = scheduler.postTask(() => 'decoded', { signal: tile.signal });
 * tile.setPriority('user-blocking'); // it has come into view
 * console.log(await decoded);
 * ```
 */
export class TaskController extends AbortController {
  /** Pass it to `postTask`, or to anything that takes an `AbortSignal`. */
  declare readonly signal: TaskSignal;
  readonly #source: PrioritySource;

  constructor(init?: TaskControllerInit) {
    super();
    const { priority = DEFAULT_PRIORITY } = toDictionary(init, 'init');
    this.#source = prioritize(this.signal, toPriority(priority));
  }

  /**
   * Moves the signal's waiting tasks, which keep their age, and fires `prioritychange`.
   * Throws a `NotAllowedError` when called from a listener of that event.
   *
   * @example
   * ```ts
   * import { TaskController } from 'framelane/post-task';
   *
   * const controller = new TaskController();
   * controller.setPriority('background');
   * console.log(controller.signal.priority); // 'background'
   * ```
   */
  setPriority(priority: TaskPriority): void {
    this.#source.change(toPriority(priority));
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return 'TaskController';
  }
}
