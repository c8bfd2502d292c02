/** Ties a task to the signal and the parent that can cancel it. */

import { cancel, cancelAll } from './cancel.js';
import type { CheckedOptions, TaskRecord } from './record.js';
import { follow } from './signals.js';
import { State } from './state.js';

export function link(task: TaskRecord, options: CheckedOptions): void {
  task._lazyState()._options = options;
  const { signal, parent } = options;
  if (signal) follow(signal, task, cancelAll);
  if (!parent || parent._isSettled()) return;
  (parent._lazyState()._children ??= new Set()).add(task);
  const nesting = parent._queue?._nesting;
  if (nesting) nesting._hasParents = true;
}

/** Whether they link a task to something already cancelled, or to an attempt that is over. */
export function isStale({ signal, parent }: CheckedOptions): boolean {
  return !!signal?.aborted || (!!parent && (parent._state === State.Aborted || hasFailed(parent)));
}

export function cancelIfStale(task: TaskRecord, options: CheckedOptions): void {
  if (!isStale(options)) return;
  const { signal, parent } = options;
  if (signal?.aborted) cancel(task, signal.reason);
  else if (parent?._state === State.Aborted) cancel(task, parent._outcome());
  else cancel(task, parent?._takenSignal?.reason);
}

/** Whether the attempt that this stands for has thrown or timed out, though its action may run on. */
function hasFailed({ attempt, _self: task }: TaskRecord): boolean {
  return task._state === State.Failed || !!task._lazy?._retrying || attempt !== task.attempt;
}
