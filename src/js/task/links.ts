/** Ties a task to the signal and the parent that can cancel it. */

import { cancel, cancelAll } from './cancel.js';
import type { Extras } from './extras.js';
import type { Terms } from './options.js';
import { State } from './state.js';
import type { Task } from './task.js';

/** One listener per signal: adding each of n listeners to a signal takes O(n). */
class Followers extends Set<Task> {
  handleEvent(event: Event): void {
    cancelAll(this, (event.target as AbortSignal).reason);
  }
}

const followersOf = new WeakMap<AbortSignal, Followers>();

/** In O(1), unless the task has children already: a parent need not have been enrolled. */
export function checkParent(task: Task, parent: Task | undefined): void {
  if (parent !== task && !task._extras?._children?.size) return;
  for (let ancestor = parent; ancestor; ancestor = ancestor._extras?._terms?.parent) {
    if (ancestor === task)
      throw new TypeError('parent must not be the task itself, or one of its descendants');
  }
}

export function link(task: Task, terms: Terms): void {
  task._extend()._terms = terms;
  const { signal, parent } = terms;
  if (parent && !parent._isSettled()) (parent._extend()._children ??= new Set()).add(task);
  if (signal) {
    let followers = followersOf.get(signal);
    if (!followers) followersOf.set(signal, (followers = new Followers()));
    if (!followers.size) signal.addEventListener('abort', followers);
    followers.add(task);
  }
}

/** Cancels a task that was linked to something already cancelled. */
export function catchUp(task: Task, { signal, parent }: Terms): void {
  if (signal?.aborted) {
    cancel(task, signal.reason);
  } else if (parent?._state === State.Aborted) {
    cancel(task, parent._outcome());
  } else if (parent?._extras?._controller?.signal.aborted) {
    // The parent's attempt has timed out, and its action runs on.
    cancel(task, parent.signal.reason);
  }
}

/** Also lets go of whatever in the terms a settled task has no more use for. */
export function unlink(task: Task, extras: Extras, terms: Terms): void {
  const { signal, parent, name, discard } = terms;
  extras._terms = (name ?? discard) ? { name, discard } : undefined;
  parent?._extras?._children?.delete(task);
  if (signal) {
    const followers = followersOf.get(signal);
    if (followers?.delete(task) && !followers.size) signal.removeEventListener('abort', followers);
  }
}
