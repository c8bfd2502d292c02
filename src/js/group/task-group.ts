import { BaseQueue } from '../queue/base-queue.js';
import { LOCAL_PRIORITIES } from '../queue/priorities.js';
import { DEFAULT_GRACE } from '../queue/slot-options.js';
import { cancelAll } from '../task/cancel.js';
import { applyRank } from '../task/family.js';
import type { TaskPriority } from '../task/names.js';
import { State } from '../task/state.js';
import { Task } from '../task/task.js';
import * as is from '../support/validate.js';

type Key = string | number;

/**
 * What the jobs of a `TaskGroup` are.
 *
 * @example
 * ```ts
 * import { TaskGroup, type TaskGroupOptions } from 'framelane';
 *
 * const options: TaskGroupOptions<number, string> = {
 *   key: (row) => row,
 *   rank: (row) => Math.abs(row - 50),
 *   run: async (row) => `row ${row}`,
 * };
 * console.log(await new TaskGroup(options).add(7).promise);
 * ```
 */
export interface TaskGroupOptions<I, R> {
  /** Items with equal keys are the same job. */
  key: (item: I) => string | number;
  /** Lower first. null cancels the job. */
  rank?: (item: I) => number | null;
  /** Jobs under way at once, which bounds what is held between stages. Default: no limit. */
  concurrency?: number;
  /** Pass `job` as the `parent` of each stage. */
  run: (item: I, job: Task) => PromiseLike<R>;
}

const GROUP_RULES = {
  key: is.callable,
  rank: is.callable,
  concurrency: is.count,
  run: is.callable,
};

class Job<I, R> extends Task<R> {
  constructor(
    private readonly _group: TaskGroup<I, R>,
    readonly _key: Key,
    public _item: I,
    run: TaskGroupOptions<I, R>['run'],
  ) {
    super('normal', run as () => PromiseLike<R>);
  }

  override _invoke(): unknown {
    return (this._action as TaskGroupOptions<I, R>['run'])(this._item, this);
  }

  override _onSettled(): boolean {
    this._group._forget(this._key, this);
    // Nothing else could cancel its other stages, and the key may soon have a new job.
    if (this._state === State.Failed) cancelAll(this._extras?._children ?? [], undefined);
    return false;
  }
}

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
  /** @internal */ private readonly _options: TaskGroupOptions<I, R>;
  /** @internal */ private readonly _jobs = new Map<Key, Job<I, R>>();
  /** @internal The keys of the last `update`, and whether each has been done. */
  private _view = new Map<Key, boolean>();

  constructor(options: TaskGroupOptions<I, R>) {
    const settings = is.checked<TaskGroupOptions<I, R>>(options, GROUP_RULES, ['key', 'run']);
    super(LOCAL_PRIORITIES, DEFAULT_GRACE);
    this._options = settings;
    this._engine.set_concurrency(settings.concurrency ?? Infinity);
  }

  /** Returns the unsettled job of that key if there is one, and otherwise a new one. */
  add(item: I): Task<R> {
    this._checkOpen();
    const key = this._keyOf(item);
    const rank = this._jobOf(key) ? null : this._rankOf(item, key);
    // Looked up again, because the callback may have added it.
    return this._jobOf(key) ?? this._open(key, item, rank);
  }

  /**
   * Adds what is new, cancels what is missing, and re-ranks the rest.
   * An item whose job has succeeded is not new until it has been missing from an update.
   */
  update(items: Iterable<I>): void {
    this._checkOpen();
    if (!items?.[Symbol.iterator]) throw is.invalid('items', 'iterable', items);
    // Every callback runs before anything changes, so one that throws leaves the group whole.
    const wanted = new Map<Key, [item: I, rank: number | null]>();
    for (const item of items) {
      const key = this._keyOf(item);
      if (!wanted.has(key)) wanted.set(key, [item, this._rankOf(item, key)]);
    }
    const view = new Map<Key, boolean>();
    for (const key of wanted.keys()) view.set(key, this._view.get(key) ?? false);
    this._view = view;

    const stale = [...this._jobs.values()].filter(
      (job) => (wanted.get(job._key)?.[1] ?? null) === null,
    );
    for (const [key, [item, rank]] of wanted) {
      // A listener has updated or terminated the group, and that is the later word.
      if (this._view !== view) return;
      if (rank === null) continue;
      const job = this._jobOf(key);
      if (job) {
        job._item = item;
        applyRank(job, rank);
      } else if (!view.get(key) && this._jobs.get(key)?._state !== State.Done) {
        this._open(key, item, rank);
      }
    }
    if (this._view === view) cancelAll(stale, undefined);
  }

  /** Asks for the rank of every unsettled job again, in O(n). */
  rerank(): void {
    const jobs = [...this._jobs.values()];
    const ranks = jobs.map((job) => this._rankOf(job._item, job._key));
    const stale: Task[] = [];
    jobs.forEach((job, index) => {
      const rank = ranks[index] as number | null;
      if (rank === null) stale.push(job);
      else if (!job._isSettled()) applyRank(job, rank);
    });
    cancelAll(stale, undefined);
  }

  /** @internal */
  _forget(key: Key, job: Task): void {
    if (this._jobs.get(key) !== job) return;
    this._jobs.delete(key);
    if (job._state === State.Done && this._view.has(key)) this._view.set(key, true);
  }

  /** @internal Terminating starts the view afresh. */
  protected override _withdraw(priority: TaskPriority, withdrawn: Task[]): void {
    if (priority === 'normal') this._view = new Map();
    super._withdraw(priority, withdrawn);
  }

  /** @internal A job that is settling is still listed while its own listeners run. */
  private _jobOf(key: Key): Job<I, R> | undefined {
    const job = this._jobs.get(key);
    return job?._isSettled() ? undefined : job;
  }

  /** @internal */
  private _open(key: Key, item: I, rank: number | null): Task<R> {
    const job = new Job(this, key, item, this._options.run);
    if (rank === null) {
      job.abort();
    } else {
      if (rank) job._extend()._rank = rank;
      this._seat(job);
      this._jobs.set(key, job);
      this._introduce(job);
    }
    return job;
  }

  /** @internal */
  private _keyOf(item: I): Key {
    let key;
    try {
      key = this._options.key(item);
    } catch (cause) {
      throw threw('the key callback', cause);
    }
    return is.key(key, 'the key of an item');
  }

  /** @internal */
  private _rankOf(item: I, key: Key): number | null {
    const { rank: rankOf } = this._options;
    let rank;
    try {
      rank = rankOf ? rankOf(item) : 0;
    } catch (cause) {
      throw threw(`the rank callback, for key "${key}",`, cause);
    }
    if (rank === null || (typeof rank === 'number' && !Number.isNaN(rank))) return rank;
    return is.anyNumber(rank, `the rank of key "${key}"`);
  }
}

function threw(who: string, cause: unknown): Error {
  return new Error(`${who} threw ${cause instanceof Error ? cause.message : is.show(cause)}`, {
    cause,
  });
}
