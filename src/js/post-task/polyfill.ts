/**
 * Installs `scheduler`, `TaskController`, `TaskSignal` and `TaskPriorityChangeEvent` as globals,
 * where the platform has none, and adds what a platform's own lack.
 *
 * @example
 * ```ts
 * import 'framelane/post-task/polyfill';
 *
 * await scheduler.postTask(() => console.log('in every browser'));
 * ```
 *
 * @module
 */

import {
  scheduler,
  type Scheduler,
  TaskController,
  TaskPriorityChangeEvent,
  TaskSignal,
} from './index.js';

function supply(target: object, members: object): void {
  for (const [name, value] of Object.entries(members)) {
    // Not `in`, which an element with the id "scheduler" would pass.
    if (Object.hasOwn(target, name)) continue;
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}

const native = globalThis.scheduler as Partial<Scheduler> | undefined;

if (typeof native?.postTask !== 'function') {
  supply(globalThis, { scheduler });
} else if (!native.yield) {
  // On the browser's own queue, where a continuation goes ahead of ordinary tasks.
  supply(native, { yield: () => native.postTask?.(() => {}, { priority: 'user-blocking' }) });
}
supply(globalThis, { TaskController, TaskPriorityChangeEvent, TaskSignal });
supply(Reflect.get(globalThis, 'TaskSignal'), { any: TaskSignal.any.bind(TaskSignal) });
