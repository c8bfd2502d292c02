import type { Dependent } from '../core/dependents.js';
import type { TaskPriority } from '../task/names.js';
import { State } from '../task/state.js';
import { Entry } from './entry.js';
import type { FailedKeys } from './failed-keys.js';
import type { Job, JobOwner, Key } from './job.js';
import { keyOf, rankOf, type TaskGroupOptions } from './options.js';

/** The items of an `update`, one for each key, in three lists of one length. */
export interface Listing<I, R> {
  _entries: Entry<I, R>[];
  _items: I[];
  _ranks: number[];
}

/**
 * The keys that have a job, or are in the view: the items of the last `update`. Entries are marked
 * with numbers and not gathered in sets, so an update looks each key up once.
 */
export class JobTable<I, R> implements Dependent, JobOwner<I, R> {
  /** In no order. */
  readonly _jobs: Job<I, R>[] = [];
  /** The number of the current view. */
  _view = 1;
  private readonly _entries = new Map<Key, Entry<I, R>>();
  private _lists = 0;
  private _inView = 0;

  constructor(private readonly _failed: FailedKeys) {}

  /** Whether an update that has the key is to start a job for it. */
  _isDue(entry: Entry<I, R>): boolean {
    return entry._lacksJob() && !this._failed._isResting(entry._key);
  }

  /** One that is new is not in the table until it is shown, or gets a job. */
  _entryOf(key: Key): Entry<I, R> {
    return this._entries.get(key) ?? new Entry(key);
  }

  /** Asks for the key and the rank of each item, and changes nothing that matters. */
  _list(items: Iterable<I>, options: TaskGroupOptions<I, R>): Listing<I, R> {
    const listing: Listing<I, R> = { _entries: [], _items: [], _ranks: [] };
    const added = new Map<Key, Entry<I, R>>();
    const list = ++this._lists;
    for (const item of items) {
      const key = keyOf(options, item);
      let entry = this._entries.get(key) ?? added.get(key);
      if (!entry) added.set(key, (entry = new Entry(key)));
      if (entry._list === list) continue;
      entry._list = list;
      listing._entries.push(entry);
      listing._items.push(item);
      listing._ranks.push(rankOf(options, item, key));
    }
    return listing;
  }

  /** Returns its number. */
  _beginView(): number {
    this._inView = 0;
    return ++this._view;
  }

  /** Puts a key in the view that has been begun. Returns its entry, unless it was there already. */
  _show(listed: Entry<I, R>): Entry<I, R> | undefined {
    const entry = this._insert(listed);
    if (entry._view === this._view) return undefined;
    entry._view = this._view;
    this._inView++;
    return entry;
  }

  /** Forgets the keys that were not shown, and adds their jobs to `stale`. */
  _endView(stale: Job<I, R>[]): void {
    let missing = this._entries.size - this._inView;
    for (const entry of this._entries.values()) {
      if (!missing) return;
      if (entry._view === this._view) continue;
      missing--;
      entry._succeeded = false;
      if (entry._job) stale.push(entry._job);
      else this._delete(entry);
    }
  }

  _add(job: Job<I, R>): void {
    this._insert(this._entryOf(job.key))._job = job;
    job._index = this._jobs.push(job) - 1;
  }

  _remove(job: Job<I, R>): void {
    if (job._index < 0) return;
    const last = this._jobs.pop() as Job<I, R>;
    if (last !== job) this._jobs[(last._index = job._index)] = last;
    const entry = this._entries.get(job.key);
    if (entry?._job === job) {
      entry._job = undefined;
      if (entry._view !== this._view) this._delete(entry);
      else entry._succeeded ||= job._state === State.Done;
    }
    if (job._state === State.Done) this._failed._forget(job.key);
    else if (job._state === State.Failed) this._failed._note(job.key, job._value);
  }

  /** Terminating starts the view afresh, failures and all. */
  _withdraw(priority: TaskPriority): void {
    if (priority !== 'normal') return;
    this._beginView();
    this._endView([]);
    this._failed._clear();
  }

  /** The entry of that key. Since `entry` was looked up, a callback may have replaced it. */
  private _insert(entry: Entry<I, R>): Entry<I, R> {
    if (entry._inTable) return entry;
    const other = this._entries.get(entry._key);
    if (other) return other;
    this._entries.set(entry._key, entry);
    entry._inTable = true;
    return entry;
  }

  private _delete(entry: Entry<I, R>): void {
    this._entries.delete(entry._key);
    entry._inTable = false;
  }
}
