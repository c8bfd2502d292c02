/**
 * What `scheduler.yield()` inherits.
 *
 * A browser carries it along every promise. A library sees only two stretches of a task: the call of
 * its callback, and the code that resumes from a `yield()`. The context is set for exactly those,
 * so that unrelated code never takes on a task's priority, or fails with its signal.
 */

import type { Task } from '../index.js';
import type { TaskPriority } from './arguments.js';

/** A task's options for the manager. It has a fixed `priority`, or follows that of its `parent`. */
export interface Context {
  readonly priority?: TaskPriority;
  readonly parent?: Task;
  readonly signal?: AbortSignal;
}

export let current: Context | undefined;

/** The continuations that the current stretch has asked for. */
const continuations: Promise<void>[] = [];

export function enter(context: Context): void {
  current = context;
}

export function leave(): void {
  current = undefined;
  // The stretch has awaited them by now, so this reaction comes straight after its own.
  while (continuations.length) void continuations.pop()?.then(leave, leave);
}

/** Gives the context to the code that is about to await `continuation`. */
export function carry(context: Context, continuation: Promise<void>): void {
  const resume = () => enter(context);
  void continuation.then(resume, resume);
  continuations.push(continuation);
}
