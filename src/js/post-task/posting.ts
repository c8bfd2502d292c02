/** Puts the standard's tasks on a `TaskManager`. */

import { Pool, Task, TaskManager } from '../index.js';
import { DEFAULT_PRIORITY, PRIORITIES, type TaskPriority } from './arguments.js';
import { type Context, enter, leave } from './context.js';

/** @internal One call of `postTask`. */
export interface Posting {
  readonly callback: () => unknown;
  readonly context: Context;
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

class PostedTask extends Task<void, [Posting]> {
  readonly posting: Posting;

  constructor(posting: Posting) {
    super(posting.context.priority ?? DEFAULT_PRIORITY, run, posting);
    this.posting = posting;
  }
}

let manager: TaskManager<TaskPriority> | undefined;
let waitingRoom: Pool | undefined;

/**
 * The `TaskManager` that runs the tasks of `scheduler`, made on first use. It has the three
 * priorities of the standard, in strict order.
 *
 * @example
 * ```ts
 * import { getTaskManager, scheduler } from 'framelane/post-task';
 *
 * getTaskManager().processLimitTime = 5;
 * await scheduler.postTask(() => console.log('within 5 ms of each frame'));
 * ```
 */
export function getTaskManager(): TaskManager<TaskPriority> {
  if (!manager) {
    manager = new TaskManager({ priorities: PRIORITIES, maxWait: Infinity, interleave: true });
    // One listener for the whole queue keeps each task free of a listener table.
    manager.on('task:cancel', rejectCancelled);
  }
  return manager;
}

/** @internal */
export function post(posting: Posting): void {
  const { context } = posting;
  // Without a signal there is only a priority, which the task has, and options would slow it down.
  getTaskManager().enroll(new PostedTask(posting), context.signal && context);
}

/**
 * @internal The standard counts a task's age from the end of its delay, and a manager from its
 * enrolment. So the delay is spent in a queue that does not wait for frames.
 */
export function postLater(posting: Posting, delay: number): void {
  (waitingRoom ??= new Pool())
    .run(() => post(posting), { delay, signal: posting.context.signal })
    .catch((reason) => posting.reject(reason));
}

/** Returns nothing, so the manager neither drives a generator nor waits for a promise. */
function run(posting: Posting): void {
  const { callback, context } = posting;
  enter(context);
  try {
    // Another listener may have stopped the abort event before the manager saw it.
    if (context.signal?.aborted) posting.reject(context.signal.reason);
    else posting.resolve(callback());
  } catch (error) {
    posting.reject(error);
  }
  leave();
}

function rejectCancelled(task: Task): void {
  if (!(task instanceof PostedTask)) return;
  const { signal } = task.posting.context;
  task.posting.reject((signal?.aborted ? signal : task.signal).reason);
}
