import { NONE, YIELDED } from '../engine/generated/constants.js';
import { end_step } from '../engine/generated/engine.js';
import { close, isThenable, type Steps } from '../support/outcome.js';
import { report } from '../support/report.js';
import type { Task } from '../task/task.js';
import type { Attempt } from './attempt.js';
import type { Core } from './core.js';
import type { Ending } from './executor.js';

type Step = IteratorResult<unknown, unknown>;

/** An attempt that runs a generator, one step at a time. */
export class SteppedAttempt implements Attempt {
  _abandoned = false;
  /** A generator cannot be closed in the middle of a step. */
  private _stepping = false;

  constructor(
    private readonly _core: Core,
    readonly _task: Task,
    readonly _id: number,
    private readonly _steps: Steps,
  ) {}

  _begin(): Ending {
    this._core._attempts._adopt(this);
    if (!this._abandoned) return this._step();
    this._stop();
    return NONE;
  }

  _resume(): Ending {
    const context = this._task._context;
    return context ? context.runInAsyncScope(() => this._step(), this) : this._step();
  }

  private _step(): Ending {
    this._stepping = true;
    let step;
    try {
      step = this._steps.next();
    } catch (error) {
      this._end(true, error);
      return NONE;
    }
    if (!isThenable(step)) return this._stepped(step);
    this._awaitStep(step);
    return NONE;
  }

  /** Runs the generator's `finally` blocks. */
  _stop(): void {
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

  private _awaitStep(step: PromiseLike<Step>): void {
    const { _loop: loop, _handle: handle } = this._core;
    step.then(
      (result) => {
        // The slice may still have time for the next step.
        loop._workSoon();
        end_step(handle, this._stepped(result));
      },
      (error: unknown) => this._end(true, error),
    );
    // A step that awaits nothing reaches its `yield` in a few microtasks, and keeps its place.
    loop._letMicrotasksRun();
  }

  private _stepped(step: Step): Ending {
    if (step.done) {
      this._return(step.value);
      return NONE;
    }
    this._stepping = false;
    if (!this._abandoned) return (this._id << 1) | YIELDED;
    this._stop();
    return NONE;
  }

  private _return(result: unknown): void {
    if (!isThenable(result)) return this._end(false, result);
    Promise.resolve(result).then(
      (value) => this._end(false, value),
      (error: unknown) => this._end(true, error),
    );
  }

  private _end(failed: boolean, value: unknown): void {
    this._core._attempts._end(this, failed, value);
  }
}
