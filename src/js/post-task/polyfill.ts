/**
 * Installs `scheduler`, `TaskController`, `TaskSignal` and `TaskPriorityChangeEvent` as globals,
 * where the platform has none.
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

import { scheduler, TaskController, TaskPriorityChangeEvent, TaskSignal } from './index.js';

const standard = { scheduler, TaskController, TaskPriorityChangeEvent, TaskSignal };

// Neither test is `in`, which an element with the id "scheduler" would pass.
if (typeof globalThis.scheduler?.postTask !== 'function') {
  for (const [name, value] of Object.entries(standard)) {
    if (Object.hasOwn(globalThis, name)) continue;
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}
