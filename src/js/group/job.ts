import { cancelAll } from '../task/cancel.js';
import { State } from '../task/state.js';
import { Task } from '../task/task.js';
import type { Key, TaskGroupOptions } from './options.js';

type Run<I, R> = TaskGroupOptions<I, R>['run'];

/** The task for one key of a group. */
export class Job<I, R> extends Task<R> {
  /** Its place in the table's list of jobs, while it is there. */
  _index = -1;

  constructor(
    private readonly _table: { _remove(job: Job<I, R>): void },
    readonly _key: Key,
    public _item: I,
    run: Run<I, R>,
  ) {
    super('normal', run as () => PromiseLike<R>);
  }

  override _invoke(): unknown {
    return (this._action as Run<I, R>)(this._item, this);
  }

  override _onSettled(): boolean {
    this._table._remove(this);
    // Nothing else could cancel its other stages, and the key may soon have a new job.
    if (this._state === State.Failed) cancelAll(this._lazy?._children ?? [], undefined);
    return false;
  }
}

/** What a group knows about one key. */
export class Entry<I, R> {
  /** A job that is settling is still here while its own listeners run. */
  _job: Job<I, R> | undefined = undefined;
  /** A job has succeeded since the key came into view. */
  _succeeded = false;
  /** The number of the last view that had the key. */
  _view = 0;
  /** The number of the last list of items that had it, which may never have become a view. */
  _list = 0;
  _inTable = false;

  constructor(readonly _key: Key) {}

  _liveJob(): Job<I, R> | undefined {
    return this._job?._isSettled() ? undefined : this._job;
  }

  _isDone(): boolean {
    return this._succeeded || this._job?._state === State.Done;
  }
}
