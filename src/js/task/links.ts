/** Ties a task to the signal and the parent that can cancel it. */

import { cancel, cancelAll } from './cancel.js';
import type { CheckedOptions, TaskRecord } from './record.js';
import { follow } from './signals.js';
import { State } from './state.js';

/** In O(1), unless the task has children already: a parent need not have been enrolled. */
export function checkParent(task: TaskRecord, parent: TaskRecord | undefined): void {
  if (parent !== task && !task._lazy?._children?.size) return;
  for (let ancestor = parent; ancestor; ancestor = ancestor._lazy?._options?.parent) {
    if (ancestor === task)
      throw new TypeError('parent must not be the task itself, or one of its descendants');
  }
}

export function link(task: TaskRecord, options: CheckedOptions): void {
  task._lazyState()._options = options;
  const { signal, parent } = options;
  if (parent && !parent._isSettled()) (parent._lazyState()._children ??= new Set()).add(task);
  if (signal) follow(signal, task, cancelAll);
}

/** Cancels a task that was linked to something already cancelled. */
export function cancelIfStale(task: TaskRecord, { signal, parent }: CheckedOptions): void {
  const attemptSignal = parent?._lazy?._controller?.signal;
  if (signal?.aborted) cancel(task, signal.reason);
  else if (parent?._state === State.Aborted) cancel(task, parent._outcome());
  // The parent's attempt has timed out, and its action runs on.
  else if (attemptSignal?.aborted) cancel(task, attemptSignal.reason);
}
