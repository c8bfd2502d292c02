import { type TaskPriority, toDictionary, toPriority } from './arguments.js';

/**
 * What a `TaskPriorityChangeEvent` is made from.
 *
 * @example
 * ```ts
 * import { TaskPriorityChangeEvent, type TaskPriorityChangeEventInit } from 'framelane/post-task';
 *
 * const init: TaskPriorityChangeEventInit = { previousPriority: 'background' };
 * console.log(new TaskPriorityChangeEvent('prioritychange', init).previousPriority);
 * ```
 */
export interface TaskPriorityChangeEventInit extends EventInit {
  previousPriority: TaskPriority;
}

/**
 * The `prioritychange` event of a `TaskSignal`.
 *
 * @example
 * ```ts
 * import { TaskController } from 'framelane/post-task';
 *
 * const controller = new TaskController();
 * controller.signal.addEventListener('prioritychange', (event) => {
 *   console.log(event.previousPriority); // 'user-visible'
 * });
 * controller.setPriority('background');
 * ```
 */
export class TaskPriorityChangeEvent extends Event {
  readonly #previousPriority: TaskPriority;

  constructor(type: string, init: TaskPriorityChangeEventInit) {
    super(type, init);
    const { previousPriority } = toDictionary(init, 'init');
    this.#previousPriority = toPriority(previousPriority, 'previousPriority');
  }

  /** The priority before the change. The new one is the signal's. */
  get previousPriority(): TaskPriority {
    return this.#previousPriority;
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return 'TaskPriorityChangeEvent';
  }
}
