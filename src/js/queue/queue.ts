import { aTask, type TaskOptions, type Terms, toTerms } from '../task/options.js';
import { State } from '../task/state.js';
import { Task } from '../task/task.js';
import { BaseQueue } from './base-queue.js';

/**
 * What `TaskManager`, `Pool` and `WorkerPool` have in common.
 *
 * @example
 * ```ts
 * import { Pool, Task, TaskManager, type Queue } from 'framelane';
 *
 * const queues: Queue[] = [new TaskManager(), new Pool()];
 * for (const queue of queues) queue.enroll(new Task('idle', () => console.log('stale')));
 * for (const queue of queues) queue.terminate('idle');
 * ```
 */
export abstract class Queue extends BaseQueue {
  /** @internal The queue's own `retry` and `timeout`. */
  protected _defaults: Terms | undefined = undefined;

  /**
   * Adds a task. Its action never runs during this call.
   * Throws on a non-Task, an unknown priority or a used task.
   */
  enroll<K extends Task>(task: K, options?: TaskOptions): K {
    if (!(task instanceof Task)) aTask(task, 'task');
    if (task._queue || task._state !== State.Waiting) {
      const fate = task._isSettled() ? `settled as "${task.status}"` : 'been enrolled';
      throw new TypeError(`this task has already ${fate}; a task is used once, so make a new one`);
    }
    this._submit(task, toTerms(options));
    return task;
  }

  /** @internal Enrols a task that came from the application, in this queue or on its behalf. */
  _submit(task: Task, terms?: Terms): void {
    this._admit(task, this._withDefaults(terms));
  }

  /** @internal Whether a `map` should keep many items waiting, to be chosen from or batched. */
  abstract _looksAhead(priority: string, asyncSource: boolean): boolean;

  /** @internal Fills in the queue's own `retry` and `timeout`. */
  _withDefaults(terms: Terms | undefined): Terms | undefined {
    const defaults = this._defaults;
    return defaults && terms ? { ...defaults, ...terms } : (defaults ?? terms);
  }
}
