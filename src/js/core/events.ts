import type { Listeners } from '../support/listeners.js';
import type { TaskPriority } from '../task/names.js';
import type { TaskRecord } from '../task/record.js';
import { State } from '../task/state.js';
import type { Task } from '../task/task.js';

/**
 * The events of every queue.
 *
 * @example
 * ```ts
 * import { TaskManager } from 'framelane';
 *
 * new TaskManager().on('task:overrun', (task, duration) => {
 *   console.warn(`${task.name} took ${duration} ms in one step`);
 * });
 * ```
 */
export type QueueEvents<K extends Task = Task> = {
  'task:enroll': [task: K];
  /** An attempt has started. For a worker task, this comes when its worker has said so, with that one's number. */
  'task:start': [task: K, worker?: number];
  /** An attempt has failed, and the next may start after `wait`. */
  'task:retry': [error: unknown, task: K, wait: number];
  /** A `TaskManager` has run a task, or one step of it, which took that long. */
  'task:step': [task: K, duration: number];
  'task:cancel': [task: K];
  /** A task that was not a worker task has finished, well or badly. */
  'task:process': [task: K];
  /** A worker task has finished, well or badly. */
  'worker-task:process': [task: K];
  /** A task has failed, after any retries. */
  'task:error': [error: unknown, task: K];
  /** Cancelled or timed-out work has outlasted `grace`. With no listener it goes to `reportError`. */
  'task:stuck': [task: K];
  /** One step alone took longer than `processLimitTime`, than its slice, and than 1 ms. */
  'task:overrun': [task: K, duration: number];
  'terminate:priority': [priority: TaskPriority];
  'terminate:all': [];
  /** With `frames: 'manual'`: work is waiting, so call `tick` in the next frame, not from here. */
  pending: [];
  /** Nothing waits or runs any more. */
  idle: [];
};

/** @internal */
export const QUEUE_EVENTS: (keyof QueueEvents)[] = [
  'task:enroll',
  'task:start',
  'task:retry',
  'task:step',
  'task:cancel',
  'task:process',
  'worker-task:process',
  'task:error',
  'task:stuck',
  'task:overrun',
  'terminate:priority',
  'terminate:all',
  'pending',
  'idle',
];

/** @internal */
export type ProcessEvent = 'task:process' | 'worker-task:process';

/** @internal Returns whether a failure was observed. */
export function emitSettled(listeners: Listeners, task: TaskRecord, event: ProcessEvent): boolean {
  const observed = task._state === State.Failed && listeners._emit('task:error', task._value, task);
  listeners._emit(task._state === State.Aborted ? 'task:cancel' : event, task);
  return observed;
}

/**
 * The tasks of one priority.
 *
 * @example
 * ```ts
 * import { Pool } from 'framelane';
 *
 * for (const { priority, size, running } of new Pool().status) console.log(priority, size, running);
 * ```
 */
export interface QueueStatus {
  priority: TaskPriority;
  /** How many wait: for a turn, a delay or a retry. */
  size: number;
  /** How many have started and not settled. */
  running: number;
}
