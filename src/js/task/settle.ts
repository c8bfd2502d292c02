/** A task settles in two moves: `fix` runs none of the application's code, and `announce` does. */

import type { Listeners } from '../support/listeners.js';
import { report } from '../support/report.js';
import type { Extras } from './extras.js';
import { unlink } from './links.js';
import { State, STATUSES } from './state.js';
import type { Task } from './task.js';

export function fix(task: Task, state: State, value: unknown): void {
  task._state = state;
  task._value = value;
  task._action = undefined;
}

/** Tells everyone who is waiting on a task that has been fixed. */
export function announce(task: Task): void {
  const queue = task._queue;
  const extras = task._extras;
  task._queue = undefined;
  let observed = false;
  if (extras) observed = tellTask(task, extras);
  if (task._onSettled?.()) observed = true;
  if (queue?._listeners && tellQueue(task, queue._listeners, queue._processEvent)) observed = true;
  if (extras?._forwarder?._onSettled(task)) observed = true;
  if (task._state === State.Failed && !observed) report(task._value);
}

/** Returns whether a failure was observed. */
export function tellQueue(
  task: Task,
  listeners: Listeners | undefined,
  processed: string,
): boolean {
  const observed =
    task._state === State.Failed && listeners?._emit('task:error', task._value, task);
  listeners?._emit(task._state === State.Aborted ? 'task:cancel' : processed, task);
  return !!observed;
}

/** Settles the promise of a settled task. */
export function deliver(task: Task, extras: Extras): void {
  if (task._state === State.Done) {
    extras._resolve?.(task._value);
  } else {
    if (task._state === State.Aborted) extras._promise?.catch(ignore);
    extras._reject?.(task._outcome());
  }
  extras._resolve = extras._reject = undefined;
}

/** Tells work that has been given up to stop. */
export function interrupt(extras: Extras, reason: unknown): void {
  const abandoned = extras._abandoned;
  extras._abandoned = undefined;
  extras._controller?.abort(reason);
  abandoned?._stop();
}

function tellTask(task: Task, extras: Extras): boolean {
  const { _listeners: listeners, _promise: promise } = extras;
  extras._listeners = undefined;
  if (extras._terms) unlink(task, extras, extras._terms);
  if (task._state === State.Aborted) interrupt(extras, task._value);
  if (promise) deliver(task, extras);
  return listeners?._emit(STATUSES[task._state], task._value) || !!promise;
}

function ignore(): void {}
