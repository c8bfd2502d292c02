import { Core } from '../core/core.js';
import { Lending } from '../core/lending.js';
import { LocalExecutor } from '../core/local-executor.js';
import { Partitions } from '../core/partitions.js';
import { LOCAL_PRIORITIES, Priorities } from '../core/priorities.js';
import { DEFAULT_GRACE } from '../core/slot-options.js';
import { trackFor } from '../core/trace.js';
import * as engine from '../engine/generated/engine.js';
import { BaseQueue } from '../queue.js';
import * as is from '../support/validate.js';
import type { Listed, LocalPriority } from '../task/names.js';
import { TASK_RULES, type TaskOptions } from '../task/options.js';
import type { CheckedOptions } from '../task/record.js';
import type { Job } from './job.js';
import { Jobs } from './jobs.js';
import { GROUP_RULES, type TaskGroupOptions } from './options.js';

type RequestOptions<Priority> = Pick<
  TaskOptions<unknown, Priority>,
  'signal' | 'parent' | 'priority' | 'rank'
>;

const REQUEST_RULES = is.picked(TASK_RULES, 'signal', 'parent', 'priority', 'rank');

/**
 * The jobs that a view needs now: at most one per key.
 *
 * @example
 * ```ts
 * import { Pool, TaskGroup, TaskManager } from 'framelane';
 *
 * const network = new Pool();
 * const frames = new TaskManager();
 * const tiles = new TaskGroup({
 *   key: (x: number) => x,
 *   rank: (x) => Math.abs(x - 2),
 *   async run(x, job) {
 *     const data = await network.run(async () => `tile ${x}`, { parent: job });
 *     await frames.run(() => console.log(data), { parent: job });
 *   },
 * });
 * tiles.update([1, 2, 3]);
 * await tiles.idle();
 * ```
 */
export class TaskGroup<I, R> extends BaseQueue<LocalPriority, Job<I, R>> {
  /** @internal */ readonly _core: Core;
  /** @internal */ private readonly _jobs: Jobs<I, R>;

  constructor(options: TaskGroupOptions<I, R>) {
    super();
    const settings = is.checked<TaskGroupOptions<I, R>>(options, GROUP_RULES, ['key', 'run']);
    const { concurrency = Infinity, partitionConcurrency = Math.ceil(concurrency / 2) } = settings;
    const core = (this._core = new Core({
      _priorities: new Priorities(LOCAL_PRIORITIES, settings.name),
      _track: trackFor(settings, 'TaskGroup'),
      _grace: settings.grace ?? DEFAULT_GRACE,
      _createExecutor: (core) => new LocalExecutor(core),
    }));
    const isLimited = settings.concurrency ?? settings.partitionConcurrency ?? settings.maxWeight;
    if (isLimited) core._lending = new Lending(core._handle, core._loop);
    engine.set_concurrency(core._handle, concurrency);
    if (settings.partition) {
      core._partitions = new Partitions(core._handle);
      engine.set_partition_concurrency(core._handle, partitionConcurrency);
    }
    if (settings.maxWeight) engine.set_max_weight(core._handle, settings.maxWeight);
    this._jobs = new Jobs(core, settings);
  }

  /** Returns the unsettled job of that key if there is one, and otherwise a new one. */
  add(item: I): Job<I, R> {
    this._core._checkOpen();
    return this._jobs._add(item);
  }

  /**
   * The result of the item's job, for one caller among several. The job follows the most urgent of
   * them, and is cancelled only when no caller and no `update` wants it any more.
   */
  request<Given extends string>(
    item: I,
    options: RequestOptions<Listed<Given, LocalPriority>> = {},
  ): Promise<R> {
    this._core._checkOpen();
    return this._jobs._request(item, is.checked(options, REQUEST_RULES) as CheckedOptions);
  }

  /**
   * Adds what is new, cancels what is missing, and re-ranks the rest. An item whose job has succeeded
   * is not new until it has been missing from an update, nor one that has failed until it has backed off.
   */
  update(items: Iterable<I>): void {
    this._core._checkOpen();
    if (!items?.[Symbol.iterator]) throw is.invalid('items', 'iterable', items);
    this._jobs._update(items);
  }

  /** Asks for the rank of every unsettled job again, in O(n). */
  rerank(): void {
    this._jobs._rerank();
  }
}
