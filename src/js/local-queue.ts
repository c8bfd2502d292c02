import type { MapOptions, Source } from './map/options.js';
import type { Results } from './map/results.js';
import type { Queue } from './queue.js';
import type { Outcome } from './support/outcome.js';
import type { TaskOptions } from './task/options.js';
import type { Task } from './task/task.js';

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
export interface LocalQueue extends Queue {
  /** Enrols a function, and returns the promise of its task. */
  run<T>(action: (task: Task) => Outcome<T>, options?: TaskOptions<NoInfer<T>>): Promise<T>;

  /** `run`, but it returns the task, to be re-ranked or cancelled. */
  spawn<T>(action: (task: Task) => Outcome<T>, options?: TaskOptions<NoInfer<T>>): Task<T>;

  /**
   * Runs `action` for each item, pulling from `source` only as room appears. It starts when the
   * results are first asked for. Feed one `map` into the next for a pipeline.
   */
  map<I, R>(
    source: Source<I>,
    action: (item: I, task: Task) => Outcome<R>,
    options?: MapOptions<I, NoInfer<R>>,
  ): Results<I, R>;
}
