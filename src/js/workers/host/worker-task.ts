import { type Action, Task } from '../../task/task.js';

/**
 * A task of priority `'worker'`. `action` is the name of a handler passed to `expose`, or a
 * self-contained function, which needs no worker file. `new Task('worker', fn)` means the same.
 *
 * @example
 * ```ts browser
 * import { TaskManager, WorkerTask } from 'framelane';
 *
 * const task = new WorkerTask((n: number) => n * n, 12);
 * console.log(await new TaskManager().enroll(task).promise); // 144
 * ```
 */
export class WorkerTask<T = unknown, Args extends unknown[] = unknown[]> extends Task<T, Args> {
  constructor(action: string | Action<T, Args>, ...args: Args) {
    super('worker', action as Action<T, Args>, ...args);
  }
}
