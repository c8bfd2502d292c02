import { Core } from '../core/core.js';
import { LocalExecutor } from '../core/local-executor.js';
import { LOCAL_PRIORITIES, Priorities } from '../core/priorities.js';
import { DEFAULT_GRACE } from '../core/slot-options.js';
import { set_concurrency } from '../engine/generated/engine.js';
import { BaseQueue } from '../queue.js';
import * as is from '../support/validate.js';
import { cancelAll } from '../task/cancel.js';
import { applyRank, rankAlone } from '../task/family.js';
import type { Task } from '../task/task.js';
import { type Entry, Job } from './job.js';
import { JobTable, type Listing } from './job-table.js';
import { GROUP_RULES, keyOf, rankOf, type TaskGroupOptions } from './options.js';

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
export class TaskGroup<I, R> extends BaseQueue {
  /** @internal */ readonly _core: Core;
  /** @internal */ private readonly _options: TaskGroupOptions<I, R>;
  /** @internal */ private readonly _table = new JobTable<I, R>();

  constructor(options: TaskGroupOptions<I, R>) {
    super();
    this._options = is.checked<TaskGroupOptions<I, R>>(options, GROUP_RULES, ['key', 'run']);
    this._core = new Core({
      _priorities: new Priorities(LOCAL_PRIORITIES),
      _grace: DEFAULT_GRACE,
      _createExecutor: (core) => new LocalExecutor(core),
    });
    this._core._dependents.add(this._table);
    set_concurrency(this._core._handle, this._options.concurrency ?? Infinity);
  }

  /** Returns the unsettled job of that key if there is one, and otherwise a new one. */
  add(item: I): Task<R> {
    this._core._checkOpen();
    const key = keyOf(this._options, item);
    const rank = this._table._entryOf(key)._liveJob() ? NaN : rankOf(this._options, item, key);
    // Looked up again, because the callback may have added it.
    const entry = this._table._entryOf(key);
    return entry._liveJob() ?? this._open(entry, item, rank);
  }

  /**
   * Adds what is new, cancels what is missing, and re-ranks the rest.
   * An item whose job has succeeded is not new until it has been missing from an update.
   */
  update(items: Iterable<I>): void {
    this._core._checkOpen();
    if (!items?.[Symbol.iterator]) throw is.invalid('items', 'iterable', items);
    const table = this._table;
    // Every callback runs before anything changes, so one that throws leaves the group whole.
    const listing = table._list(items, this._options);
    const { _entries: entries, _items: listed, _ranks: ranks } = listing;

    // Most items only have a new rank. What runs the application's code waits until the view is whole.
    const view = table._beginView();
    const stale: Task[] = [];
    const rest = this._show(listing, stale);
    table._endView(stale);

    for (const index of rest) {
      // A listener has updated or terminated the group, and that is the later word.
      if (table._view !== view) return;
      const entry = table._entryOf((entries[index] as Entry<I, R>)._key);
      const job = entry._liveJob();
      const rank = ranks[index] as number;
      if (job) applyRank(job, rank);
      else if (!entry._isDone()) this._open(entry, listed[index] as I, rank);
    }
    if (table._view === view) cancelAll(stale, undefined);
  }

  /** Asks for the rank of every unsettled job again, in O(n). */
  rerank(): void {
    const jobs = this._table._jobs.slice();
    cancelAll(applyRanks(jobs, ranksOf(jobs, this._options)), undefined);
  }

  /** @internal Returns the indices of the items that need more than their job's rank changed. */
  private _show({ _entries: entries, _items: items, _ranks: ranks }: Listing<I, R>, stale: Task[]) {
    const rest: number[] = [];
    for (let index = 0; index < entries.length; index++) {
      const entry = this._table._show(entries[index] as Entry<I, R>);
      if (!entry) continue;
      const job = entry._liveJob();
      const rank = ranks[index] as number;
      if (Number.isNaN(rank)) {
        if (job) stale.push(job);
      } else if (job) {
        job._item = items[index] as I;
        if (!rankAlone(job, rank)) rest.push(index);
      } else if (!entry._isDone()) {
        rest.push(index);
      }
    }
    return rest;
  }

  /** @internal */
  private _open(entry: Entry<I, R>, item: I, rank: number): Task<R> {
    const job = new Job(this._table, entry._key, item, this._options.run);
    if (Number.isNaN(rank)) {
      job.abort();
    } else {
      rankAlone(job, rank);
      this._core._insert(job);
      this._table._add(entry, job);
      this._core._notifyEnrolled(job);
    }
    return job;
  }
}

function ranksOf<I, R>(jobs: Job<I, R>[], options: TaskGroupOptions<I, R>): Float64Array {
  const ranks = new Float64Array(jobs.length);
  for (let index = 0; index < jobs.length; index++) {
    const job = jobs[index] as Job<I, R>;
    ranks[index] = rankOf(options, job._item, job._key);
  }
  return ranks;
}

/** Returns the jobs that have none, and are to be cancelled. */
function applyRanks(jobs: Task[], ranks: Float64Array): Task[] {
  const stale: Task[] = [];
  for (let index = 0; index < jobs.length; index++) {
    const job = jobs[index] as Task;
    const rank = ranks[index] as number;
    if (Number.isNaN(rank)) stale.push(job);
    else if (!job._isSettled()) applyRank(job, rank);
  }
  return stale;
}
