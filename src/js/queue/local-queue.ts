import type { MapOptions, Source } from '../map/options.js';
import { Results } from '../map/results.js';
import { type TaskOptions, toTerms } from '../task/options.js';
import type { Outcome } from '../support/outcome.js';
import { Call } from '../task/state.js';
import { Task } from '../task/task.js';
import * as is from '../support/validate.js';
import { Queue } from './queue.js';

/**
 * A queue that runs functions on this thread: a `TaskManager` or a `Pool`.
 *
 * @example
 * ```ts
 * import { Pool, type LocalQueue } from 'framelane';
 *
 * const queue: LocalQueue = new Pool();
 * console.log(await queue.run(() => 1), await queue.map([1, 2], (n) => n * 2).toArray());
 * ```
 */
export abstract class LocalQueue extends Queue {
  /** Enrols a function, and returns the promise of its task. */
  run<T>(action: (task: Task) => Outcome<T>, options?: TaskOptions): Promise<T> {
    const terms = toTerms(options);
    const task = new Task<T>(terms?.priority ?? 'normal', action as () => Outcome<T>);
    task._flags = Call.WithTask;
    const promise = task.promise;
    this._submit(task, terms);
    return promise;
  }

  /**
   * Runs `action` for each item, pulling from `source` only as room appears. It starts when the
   * results are first asked for. Feed one `map` into the next for a pipeline.
   */
  map<I, R>(
    source: Source<I>,
    action: (item: I, task: Task) => Outcome<R>,
    options?: MapOptions<I>,
  ): Results<I, R> {
    return new Results(this, source, is.callable(action, 'action'), options);
  }
}
