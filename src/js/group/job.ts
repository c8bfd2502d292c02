import type { Callers } from '../core/callers.js';
import type { TaskPriority } from '../task/names.js';
import { Task } from '../task/task.js';

/** @internal */
export type Key = string | number;

/** @internal */
export interface JobOwner<I, R> {
  _remove(job: Job<I, R>): void;
}

/**
 * The task for one key of a `TaskGroup`.
 *
 * @example
 * ```ts
 * import { TaskGroup, type Job } from 'framelane';
 *
 * const rows = new TaskGroup({ key: (row: number) => `row ${row}`, run: async (row) => row * 2 });
 * const job: Job<number, number> = rows.add(7);
 * console.log(job.key, job.item, await job.promise); // row 7, 7, 14
 * ```
 */
export class Job<I, R> extends Task<R> {
  /** What the group's `key` gave for the item. */
  readonly key: string | number;
  /** @internal */ _item: I;
  /** @internal Its place in the table's list of jobs, while it is there. */ _index = -1;
  /** @internal Once anyone has requested it. */ _callers: Callers | undefined = undefined;
  /** @internal */ private readonly _owner: JobOwner<I, R>;

  /** @internal */
  constructor(owner: JobOwner<I, R>, key: Key, item: I, run: unknown) {
    super('normal', run as () => R);
    this._owner = owner;
    this.key = key;
    this._item = item;
  }

  /** The item that it was made for, or the one of its key in the latest `update`. */
  get item(): I {
    return this._item;
  }

  /** Its key, as text. */
  override get name(): string {
    return `${this.key}`;
  }

  /** While callers of `request` want it too, a change counts as the group's own wish among theirs. */
  override get priority(): TaskPriority {
    return this._priority;
  }

  override set priority(priority: TaskPriority) {
    const own = this._callers?._own;
    if (own) own.priority = priority;
    else super.priority = priority;
  }

  /** @internal */
  override _invoke(): unknown {
    return (this._action as (item: I, job: this) => unknown)(this._item, this);
  }

  /** @internal */
  override _onSettled(): boolean {
    this._owner._remove(this);
    return !!this._callers?._settle();
  }
}
