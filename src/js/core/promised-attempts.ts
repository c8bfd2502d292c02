import type { Context } from '../support/context.js';
import type { Task } from '../task/task.js';
import type { Attempt } from './attempt.js';
import type { Attempts } from './attempts.js';

/** More than the slots of most pools, and little for an idle queue to keep. */
const MAX_SPARE = 64;

/**
 * The attempts that wait for a promise. Each is used again once its promise has settled, so a queue
 * makes a pair of reactions for each slot, and not for each task.
 */
export class PromisedAttempts {
  private readonly _spare: PromisedAttempt[] = [];

  constructor(private readonly _attempts: Attempts) {}

  _await(task: Task, id: number, result: PromiseLike<unknown>): void {
    const attempt = this._spare.pop() ?? new PromisedAttempt(this._attempts, this._spare);
    attempt._task = task;
    attempt._id = id;
    this._attempts._adopt(attempt);
    Promise.resolve(result).then(attempt._onResult, attempt._onError);
  }
}

class PromisedAttempt implements Attempt {
  /** None while it is spare. */
  _task = undefined as unknown as Task;
  _id = 0;
  _abandoned = false;
  _context?: Context;
  readonly _onResult = (value: unknown): void => this._end(false, value);
  readonly _onError = (error: unknown): void => this._end(true, error);

  constructor(
    private readonly _attempts: Attempts,
    private readonly _spare: PromisedAttempt[],
  ) {}

  _stop(): void {}

  private _end(failed: boolean, value: unknown): void {
    this._attempts._end(this, failed, value);
    this._task = undefined as unknown as Task;
    if (this._context) this._context = undefined;
    if (this._spare.length < MAX_SPARE) this._spare.push(this);
  }
}
