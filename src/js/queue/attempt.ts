import { report } from '../support/report.js';
import { close, isThenable, type Steps } from '../support/outcome.js';
import { Task } from '../task/task.js';
import type { Dispatcher } from './dispatcher.js';

/**
 * Work that outlasts the call that started it.
 *
 * While the engine holds its id, it stands in the queue's table in place of its task. Ids are
 * reused, so that is also how a late result knows whether the id is still its own.
 */
export class Attempt {
  /** The task has been cancelled or has timed out, and no longer wants the result. */
  _abandoned = false;

  constructor(
    readonly _queue: Dispatcher,
    readonly _task: Task,
    readonly _id: number,
  ) {}

  _await(result: PromiseLike<unknown>): void {
    Promise.resolve(result).then(
      (value) => this._end(false, value),
      (error: unknown) => this._end(true, error),
    );
  }

  /** Asks abandoned work to stop. A promise can be asked only through the task's signal. */
  _stop(): void {}

  _end(failed: boolean, value: unknown): void {
    if (this._abandoned) this._queue._concludeLate(this, this._task, this._id, failed, value);
    else this._queue._conclude(this._task, failed, value);
    this._queue._reconcile();
  }
}

/** An attempt that runs a generator, one step at a time. */
export class SteppedAttempt extends Attempt {
  /** A generator cannot be closed in the middle of a step. */
  private _stepping = false;

  constructor(
    queue: Dispatcher,
    task: Task,
    id: number,
    private readonly _steps: Steps,
  ) {
    super(queue, task, id);
  }

  _step(): void {
    this._stepping = true;
    let step;
    try {
      step = this._steps.next();
    } catch (error) {
      return this._end(true, error);
    }
    if (!isThenable(step)) return this._stepped(step);
    step.then(
      (result) => {
        // The slice may still have time for the next step.
        this._queue._workSoon();
        this._stepped(result);
      },
      (error: unknown) => this._end(true, error),
    );
    // A step that awaits nothing reaches its `yield` in a few microtasks, and keeps its place.
    this._queue._letMicrotasksRun();
  }

  /** Runs the generator's `finally` blocks. */
  override _stop(): void {
    if (this._stepping) return;
    this._stepping = true;
    // With no result to discard, closing ends the attempt as a failure does.
    const closed = () => this._end(true, undefined);
    try {
      const closing = close(this._steps);
      if (closing) return void closing.then(undefined, report).then(closed);
    } catch (error) {
      report(error);
    }
    closed();
  }

  private _stepped({ done, value }: IteratorResult<unknown, unknown>): void {
    if (done) return isThenable(value) ? this._await(value) : this._end(false, value);
    this._stepping = false;
    if (this._abandoned) this._stop();
    else this._queue._engine.suspend(this._id);
  }
}

/** The task behind an entry of a queue's table. */
export function taskOf(entry: Task | Attempt): Task {
  return entry instanceof Task ? entry : entry._task;
}
