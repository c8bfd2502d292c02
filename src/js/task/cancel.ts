/**
 * Cancelling many tasks withdraws them all before any is announced. So no listener sees a queue
 * half emptied, and what a listener enrols is not swept away with the rest.
 */

import { abortError, noteCancellation } from './reasons.js';
import { announce, fix } from './settle.js';
import { State } from './state.js';
import type { Task } from './task.js';

export function cancel(task: Task, reason: unknown): void {
  if (task._extras) return cancelAll([task], reason);
  if (task._isSettled()) return;
  const queue = task._queue;
  withdraw(task, reason);
  announce(task);
  queue?._reconcile();
}

export function cancelAll(tasks: Iterable<Task | undefined>, reason: unknown): void {
  const withdrawn: Task[] = [];
  noteCancellation(reason);
  withdrawAll(tasks, reason, withdrawn);
  announceCancelled(withdrawn, reason);
}

/** Takes an unsettled task out of its queue, and fixes it as cancelled. */
export function withdraw(task: Task, reason: unknown): void {
  task._queue?._abandon(task);
  fix(task, State.Aborted, reason);
}

export function withdrawAll(
  tasks: Iterable<Task | undefined>,
  reason: unknown,
  withdrawn: Task[],
): void {
  for (const task of tasks) {
    if (task && !task._isSettled()) {
      withdraw(task, reason);
      withdrawn.push(task);
    }
  }
}

/** Withdraws the descendants of withdrawn tasks too, and announces them all. */
export function announceCancelled(withdrawn: Task[], reason: unknown): void {
  // The list grows as it is walked, so a chain of any depth needs no stack.
  for (const task of withdrawn) {
    const children = task._extras?._children;
    if (children) withdrawAll(children, reason, withdrawn);
  }
  const queues = new Set<Task['_queue']>();
  let queue: Task['_queue'];
  for (const task of withdrawn) {
    if (task._queue !== queue) queues.add((queue = task._queue));
    // A DOMException takes microseconds to make, so they share one, made only if it will be seen.
    const extras = task._extras;
    if (
      task._value === undefined &&
      (extras?._promise ?? extras?._controller ?? extras?._listeners)
    ) {
      task._value = reason ??= abortError();
    }
    announce(task);
  }
  for (queue of queues) queue?._reconcile();
}
