/**
 * Cancelling many tasks withdraws them all before any is announced. So no listener sees a queue
 * half emptied, and what a listener enrols is not swept away with the rest.
 */

import { abortError, noteCancellation } from './reasons.js';
import type { TaskQueue, TaskRecord } from './record.js';
import { announce, setOutcome } from './settle.js';
import { State } from './state.js';

export function cancel(task: TaskRecord, reason: unknown): void {
  if (task._lazy ?? task._deferred) return cancelAll([task], reason);
  if (task._isSettled()) return;
  const queue = task._queue;
  const needsReconciling = withdraw(task, reason);
  announce(task);
  if (needsReconciling) queue?._reconcile();
}

export function cancelAll(tasks: Iterable<TaskRecord | undefined>, reason: unknown): void {
  const withdrawn: TaskRecord[] = [];
  noteCancellation(reason);
  withdrawAll(tasks, reason, withdrawn);
  announceCancelled(withdrawn, reason);
}

/** Takes an unsettled task out of its queue, as cancelled. Returns what the queue's `_abandon` does. */
export function withdraw(task: TaskRecord, reason: unknown): boolean | undefined {
  const needsReconciling = task._queue?._abandon(task);
  setOutcome(task, State.Aborted, reason);
  return needsReconciling;
}

export function withdrawAll(
  tasks: Iterable<TaskRecord | undefined>,
  reason: unknown,
  withdrawn: TaskRecord[],
): void {
  for (const task of tasks) {
    if (task && !task._isSettled()) {
      withdraw(task, reason);
      withdrawn.push(task);
    }
  }
}

/** Withdraws the descendants of withdrawn tasks too, and announces them all. */
export function announceCancelled(withdrawn: TaskRecord[], reason: unknown): void {
  // The list grows as it is walked, so a chain of any depth needs no stack.
  for (const task of withdrawn) {
    const children = task._lazy?._children;
    if (children) withdrawAll(children, reason, withdrawn);
  }
  const queues = new Set<TaskQueue | undefined>();
  let queue: TaskQueue | undefined;
  for (const task of withdrawn) {
    if (task._queue !== queue) queues.add((queue = task._queue));
    // A DOMException takes microseconds to make, so they share one, made only if it will be seen.
    const isSeen = task._deferred ?? task._lazy?._controller ?? task._lazy?._listeners;
    if (isSeen && task._value === undefined) task._value = reason ??= abortError();
    announce(task);
  }
  for (queue of queues) queue?._reconcile();
}
