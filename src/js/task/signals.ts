/** One listener per signal, for all of its tasks: adding each of n listeners to it takes O(n). */

import type { TaskRecord } from './record.js';

type OnAbort = (tasks: Iterable<TaskRecord>, reason: unknown) => void;

class Followers extends Set<TaskRecord> {
  constructor(private readonly _onAbort: OnAbort) {
    super();
  }

  handleEvent(event: Event): void {
    this._onAbort(this, (event.target as AbortSignal).reason);
  }
}

const followersOf = new WeakMap<AbortSignal, Followers>();

export function follow(signal: AbortSignal, task: TaskRecord, onAbort: OnAbort): void {
  let followers = followersOf.get(signal);
  if (!followers) followersOf.set(signal, (followers = new Followers(onAbort)));
  if (!followers.size) signal.addEventListener('abort', followers);
  followers.add(task);
}

export function unfollow(signal: AbortSignal, task: TaskRecord): void {
  const followers = followersOf.get(signal);
  if (followers?.delete(task) && !followers.size) signal.removeEventListener('abort', followers);
}
