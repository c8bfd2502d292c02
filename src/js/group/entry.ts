import { State } from '../task/state.js';
import type { Job, Key } from './job.js';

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

  /** Whether it needs a job: it has none, or only one that has been cancelled. */
  _lacksJob(): boolean {
    return !this._succeeded && (!this._job || this._job._state === State.Aborted);
  }
}
