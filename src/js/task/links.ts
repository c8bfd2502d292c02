/** Ties a task to the signal and the parent that can cancel it. */

import { cancel, cancelAll } from './cancel.js';
import { nest } from './nesting.js';
import { adopt, withHeir } from './parents.js';
import type { CheckedOptions, TaskRecord } from './record.js';
import { follow } from './signals.js';
import { State } from './state.js';

/** For a task that is in its queue, if it is to have one. */
export function link(task: TaskRecord, options: CheckedOptions): void {
  const lazy = task._lazyState();
  const { signal, parent } = (lazy._options = withHeir(options));
  if (signal) follow(signal, task, cancelAll);
  for (const child of lazy._children ?? []) nest(task, child, 1);
  if (parent && !parent._isSettled()) adopt(parent, task);
}

/** Whether they link a task to something already cancelled, or to an attempt that is over. */
export function isStale(options: CheckedOptions): boolean {
  const { signal, parent } = withHeir(options);
  return !!signal?.aborted || (!!parent && (parent._state === State.Aborted || hasFailed(parent)));
}

export function cancelIfStale(task: TaskRecord, options: CheckedOptions): void {
  if (!isStale(options)) return;
  const { signal, parent } = withHeir(options);
  if (signal?.aborted) cancel(task, signal.reason);
  else if (parent?._state === State.Aborted) cancel(task, parent._outcome());
  else cancel(task, parent?._takenSignal?.reason);
}

/** A view stands for one attempt, for good. The task itself stands for its latest. */
function hasFailed({ attempt, _self: task }: TaskRecord): boolean {
  return task._state === State.Failed || !!task._lazy?._retrying || attempt !== task.attempt;
}
