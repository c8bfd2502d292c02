import type { StepKind } from '../engine/generated/constants.js';
import type { TaskPriority } from '../task/names.js';
import type { CheckedOptions } from '../task/record.js';
import type { Task } from '../task/task.js';

/**
 * How a step ended, for the next poll to tell the engine in the same crossing: the task's id,
 * shifted past `YIELDED`. It is `NONE` if the engine knows already, or the step goes on. None of the
 * application's code may run between the two.
 */
export type Ending = number;

/** How one kind of queue carries out an attempt: in a slice, in a microtask or in a worker. */
export interface Executor {
  /** Carries out one of the engine's steps. */
  _perform(kind: StepKind, subject: number): Ending;

  /** Takes the place of `poll`, which performs steps until there is none. It must call that. */
  _run?(poll: () => void): void;

  /** Takes the place of asking the engine for its timer alone. */
  _arm?(wake: () => void): void;

  /** Follows every change to an engine with gates. */
  _reconcile?(): void;

  /** Throws if it could never run the task. */
  _check?(task: Task, options: CheckedOptions): void;

  /** Adds to the engine's draft of a task's options those that only this kind of queue has. */
  _draft?(task: Task, options: CheckedOptions): void;

  /** Whether a `map` should keep many items waiting, to be chosen from or batched. */
  _looksAhead?(priority: TaskPriority, asyncSource: boolean): boolean;

  /** Frees what it holds besides tasks. */
  _close?(): void;
}
