/** What a core has to tell, or to ask, besides its own tasks. */

import type { Cancellation } from '../task/cancel.js';
import type { TaskPriority } from '../task/names.js';
import type { CheckedOptions } from '../task/record.js';
import type { Task } from '../task/task.js';
import type { QueueStatus } from './events.js';
import type { TaskReport } from './inspect.js';

/** Something that ends, or starts afresh, when a priority is terminated: a `map`, say. */
export interface Dependent {
  /** Runs none of the application's code. */
  _withdraw(priority: TaskPriority, cancellation: Cancellation): void;
}

/** Has some of a queue's tasks run by another queue, and answers for them. */
export interface Delegate {
  _takes(task: Task, options: CheckedOptions | undefined): boolean;
  _submit(task: Task, options: CheckedOptions | undefined): void;
  /** Nothing for a priority that is not its own. */
  _statusOf(priority: TaskPriority): QueueStatus | undefined;
  _inspect(limit: number): TaskReport[];
  _isBusy(): boolean;
  _setPaused(paused: boolean): void;
  _close(): void;
}
