import { Caller, Callers } from '../core/callers.js';
import type { Core } from '../core/core.js';
import { rankAlone } from '../task/family.js';
import { cancelIfStale, isStale, link } from '../task/links.js';
import { checkParent } from '../task/parents.js';
import type { CheckedOptions } from '../task/record.js';
import type { Task } from '../task/task.js';
import type { Entry } from './entry.js';
import { FailedKeys } from './failed-keys.js';
import { Job, type Key } from './job.js';
import { JobTable, type Listing } from './job-table.js';
import { keyOf, optionsOf, rankOf, type TaskGroupOptions } from './options.js';
import { dismiss, rerank, want } from './ranking.js';

/**
 * The three ways to want a job. In each, the application's callbacks run before anything changes,
 * so one that throws leaves the group whole. A callback may add the key, so that is looked up last.
 */
export class Jobs<I, R> {
  private readonly _table: JobTable<I, R>;

  constructor(
    private readonly _core: Core,
    private readonly _options: TaskGroupOptions<I, R>,
  ) {
    this._table = new JobTable(new FailedKeys(_core._handle, _options.failures));
    _core._dependents.add(this._table);
    _core._select = (priority) =>
      this._table._jobs.flatMap<Task>(
        (job) => job._callers?._select(priority) ?? (job.priority === priority ? job : []),
      );
  }

  _add(item: I): Job<I, R> {
    const key = keyOf(this._options, item);
    const known = this._liveJob(key);
    if (known && (!known._callers || known._callers._own)) return known;
    const rank = rankOf(this._options, item, key);
    const options = this._optionsIfNew(item, key);
    const job = this._liveJob(key);
    if (!job) return this._open(key, item, rank, options);
    if (job._callers && !Number.isNaN(rank)) want(job, rank);
    return job;
  }

  _request(item: I, own: CheckedOptions): Promise<R> {
    const { _core: core } = this;
    const key = keyOf(this._options, item);
    const followsItem = own.rank === undefined && !own.parent;
    const itemRank = followsItem ? rankOf(this._options, item, key) : 0;
    const options = this._optionsIfNew(item, key);
    const priority = core._priorities._resolve('normal', own);
    core._priorities._laneOf(priority);
    // An item without a rank is of no use to the view, but this caller has asked for it.
    const rank = own.rank ?? own.parent?.rank ?? (Number.isNaN(itemRank) ? Infinity : itemRank);
    const caller = new Caller<R>(priority, rank);
    caller._followsItem = followsItem;
    const { promise } = caller;
    if (isStale(own)) {
      cancelIfStale(caller, own);
      return promise;
    }

    const known = this._liveJob(key);
    if (known) checkParent(known, own.parent);
    const job = known ?? this._insert(key, item, rank, { ...options, priority });
    if (!job._callers) {
      job._callers = new Callers(core, job);
      if (known) job._callers._addOwn(job.priority, job.rank);
    }
    link(job._callers._add(caller), own);
    if (known) job._callers._reconcile();
    else core._notifyEnrolled(job);
    return promise;
  }

  _update(items: Iterable<I>): void {
    const table = this._table;
    const listing = table._list(items, this._options);
    const options = this._optionsOfDue(listing);

    // Most items only have a new rank. What runs the application's code waits until the view is whole.
    const view = table._beginView();
    const stale: Job<I, R>[] = [];
    const rest = this._show(listing, stale);
    table._endView(stale);

    for (const index of rest) {
      // A listener has updated or terminated the group, and that is the later word.
      if (table._view !== view) return;
      const { _key: key } = listing._entries[index] as Entry<I, R>;
      const entry = table._entryOf(key);
      const job = entry._liveJob();
      const rank = listing._ranks[index] as number;
      if (job) want(job, rank);
      // One that has no options was not due when they were asked for, and waits for the next update.
      else if (table._isDue(entry) && (!options || options[index])) {
        this._open(key, listing._items[index] as I, rank, options?.[index]);
      }
    }
    if (table._view === view) dismiss(stale);
  }

  _rerank(): void {
    rerank(this._table._jobs.slice(), this._options);
  }

  /** Returns the indices of the items that need more than their job's rank changed. */
  private _show(listing: Listing<I, R>, stale: Job<I, R>[]): number[] {
    const { _entries: entries, _items: items, _ranks: ranks } = listing;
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
        if (job._callers || !rankAlone(job, rank)) rest.push(index);
      } else if (entry._lacksJob()) {
        rest.push(index);
      }
    }
    return rest;
  }

  /** Nothing, if the group gives its jobs no options. */
  private _optionsOfDue({ _entries: entries, _items: items, _ranks: ranks }: Listing<I, R>) {
    if (!this._options.partition && !this._options.weight) return undefined;
    return entries.map((entry, index) =>
      this._table._isDue(entry) && !Number.isNaN(ranks[index])
        ? optionsOf(this._options, items[index] as I, entry._key)
        : undefined,
    );
  }

  private _optionsIfNew(item: I, key: Key): CheckedOptions | undefined {
    return this._liveJob(key) ? undefined : optionsOf(this._options, item, key);
  }

  private _liveJob(key: Key): Job<I, R> | undefined {
    return this._table._entryOf(key)._liveJob();
  }

  private _open(key: Key, item: I, rank: number, options?: CheckedOptions): Job<I, R> {
    if (Number.isNaN(rank)) {
      const job = new Job(this._table, key, item, this._options.run);
      job.abort();
      return job;
    }
    const job = this._insert(key, item, rank, options);
    this._core._notifyEnrolled(job);
    return job;
  }

  private _insert(key: Key, item: I, rank: number, options?: CheckedOptions): Job<I, R> {
    const job = new Job(this._table, key, item, this._options.run);
    rankAlone(job, rank);
    this._core._insert(job, options);
    this._table._add(job);
    return job;
  }
}
