import type { Context } from '../support/context.js';
import { Task } from '../task/task.js';

/**
 * Work that outlasts the call that started it.
 *
 * While the engine holds its id, it stands in the queue's table in place of its task. Ids are
 * reused, so that is also how a late result knows whether the id is still its own.
 */
export interface Attempt {
  _task: Task;
  _id: number;
  /** Its task's, which lets go of it on settling. */
  _context?: Context;
  /** The task has been cancelled or has timed out, and no longer wants the result. */
  _abandoned: boolean;
  /** How errors spoke of its task when it was given up. The task then forgets its job. */
  _label?: string;
  /** Asks abandoned work to stop, if it has a way besides the task's signal. */
  _stop(): void;
}

/** The task behind an entry of a queue's table. */
export function taskOf(entry: Task | Attempt): Task {
  return entry instanceof Task ? entry : entry._task;
}
