/** A task settles in two moves: `setOutcome` runs none of the application's code, and `announce` does. */

import type { Deferred } from '../support/deferred.js';
import { report } from '../support/report.js';
import { asReported, labelOf } from './label.js';
import { leaveFamily } from './parents.js';
import type { CheckedOptions, LazyState, TaskRecord } from './record.js';
import { unfollow } from './signals.js';
import { State, STATUSES } from './state.js';

export function abortError(label: string): DOMException {
  return new DOMException(`${label} was cancelled`, 'AbortError');
}

export function setOutcome(task: TaskRecord, state: State, value: unknown): void {
  task._state = state;
  task._value = value;
  task._action = undefined;
}

/** Whether `announce` could call the application, besides the listeners of the task's queue. */
export function hasCallbacks(task: TaskRecord): boolean {
  return (task._lazy ?? task._onSettled) !== undefined;
}

/** Both moves of a cancellation at once, for a task that has no one to call. */
export function abortQuietly(task: TaskRecord, reason: unknown): void {
  setOutcome(task, State.Aborted, reason);
  task._deferred?._rejectQuietly(reason ?? task._outcome());
  task._queue = undefined;
  if (task._context) task._context = undefined;
}

/** Tells everyone who is waiting on a task that has its outcome. */
export function announce(task: TaskRecord): void {
  const context = task._context;
  if (!context) return tell(task);
  task._context = undefined;
  context.runInAsyncScope(tell, undefined, task);
}

function tell(task: TaskRecord): void {
  const { _queue: queue, _deferred: deferred, _lazy: lazy } = task;
  const hasFailed = task._state === State.Failed;
  const label = hasFailed && !deferred && queue?._name !== undefined && labelOf(task);
  if (lazy && (lazy._options ?? lazy._children)) leaveFamily(task, lazy);
  task._queue = undefined;
  const listeners = lazy?._listeners;
  if (lazy) letGo(task, lazy);
  if (deferred) settlePromise(task, deferred);
  let observed = listeners?._emit(STATUSES[task._state], task._value) || !!deferred;
  if (task._onSettled?.()) observed = true;
  if (queue?._onSettled(task)) observed = true;
  if (lazy?._sender?._onSettled(task)) observed = true;
  if (hasFailed && !observed) report(label ? asReported(label, task._value) : task._value);
}

export function settlePromise(task: TaskRecord, deferred: Deferred): void {
  if (task._state === State.Done) deferred._resolve(task._value);
  else if (task._state === State.Failed) deferred._reject(task._value);
  else deferred._rejectQuietly(task._outcome());
}

/** Tells work that has been given up to stop. */
export function interrupt(lazy: LazyState, reason: unknown): void {
  const abandoned = lazy._abandoned;
  lazy._abandoned = undefined;
  lazy._controller?.abort(reason);
  abandoned?._stop();
}

/** Drops what a settled task has no more use for. */
function letGo(task: TaskRecord, lazy: LazyState): void {
  lazy._listeners = undefined;
  if (lazy._options) lazy._options = unlink(task, lazy._options);
  if (task._state === State.Aborted) interrupt(lazy, task._value);
}

/** Returns the options that still matter. */
function unlink(task: TaskRecord, options: CheckedOptions): CheckedOptions | undefined {
  const { signal, parent, priority, rank, name, discard } = options;
  if (signal) unfollow(signal, task);
  // It may yet be named as a parent.
  if (parent && task._state === State.Done) return { name, discard, parent, priority, rank };
  return (name ?? discard) ? { name, discard } : undefined;
}
