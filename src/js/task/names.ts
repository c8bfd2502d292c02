/**
 * The default priorities of a `TaskManager`, highest first.
 *
 * @example
 * ```ts
 * import { Task, TaskManager, TaskPriority } from 'framelane';
 *
 * new TaskManager().enroll(new Task(TaskPriority.IDLE, () => console.log('last')));
 * ```
 */
export const TaskPriority = {
  CRITICAL: 'critical',
  ESSENTIAL: 'essential',
  NORMAL: 'normal',
  IDLE: 'idle',
  /** Marks a task to run in a Web Worker. */
  WORKER: 'worker',
} as const;

/** One of the default priorities, or a name from the `priorities` option. */
export type TaskPriority = string;

/** The default priorities of a `Pool` and a `TaskGroup`. */
export type LocalPriority = 'critical' | 'essential' | 'normal' | 'idle';

/**
 * What a call may pass, if it passes `Given` to a queue that has `Known`. A misspelt literal is
 * refused, and a `string` is left to be checked when it runs.
 */
export type Listed<Given, Known> = Known | (string extends Given ? Given : Extract<Given, Known>);

/**
 * Where a task is in its life. The last three are final.
 *
 * @example
 * ```ts
 * import { Task, TaskStatus } from 'framelane';
 *
 * const task = new Task('normal', () => {});
 * task.abort();
 * console.log(task.status === TaskStatus.ABORT); // true
 * ```
 */
export const TaskStatus = {
  /** Not started yet, or waiting for a retry. */
  NORMAL: 'normal',
  RUNNING: 'running',
  DONE: 'done',
  ERROR: 'error',
  ABORT: 'abort',
} as const;

export type TaskStatus = (typeof TaskStatus)[keyof typeof TaskStatus];
