import { EnrollError, NONE, StepKind } from '../engine/generated/constants.js';
import { isGenerator, isThenable } from '../support/outcome.js';
import { setOutcome } from '../task/settle.js';
import { State } from '../task/state.js';
import type { Task } from '../task/task.js';
import type { Attempt } from './attempt.js';
import type { Attempts } from './attempts.js';
import type { Core } from './core.js';
import { enrollError } from './draft.js';
import type { Ending, Executor } from './executor.js';
import { PromisedAttempts } from './promised-attempts.js';
import { SteppedAttempt } from './stepped-attempt.js';

/** Calls actions on this thread, wherever the loop runs: by itself, that is in a microtask. */
export class LocalExecutor implements Executor {
  private readonly _attempts: Attempts;
  private readonly _promised: PromisedAttempts;

  constructor(private readonly _core: Core) {
    this._attempts = _core._attempts;
    this._promised = new PromisedAttempts(_core._attempts);
  }

  _perform(kind: StepKind, id: number): Ending {
    const attempts = this._attempts;
    const entry = attempts._entries[id];
    if (kind === StepKind.Start) return this._start(entry as Task, id);
    if (kind === StepKind.Resume) return (entry as SteppedAttempt)._resume();
    if (kind === StepKind.TimedOut) attempts._timeOut(id);
    else if (kind === StepKind.GraceOver) this._giveUpOn(entry as Attempt);
    else attempts._refuse(entry as Task, this._whyRefused(entry as Task));
    return NONE;
  }

  _start(task: Task, id: number): Ending {
    const context = task._context;
    if (!context) return this._call(task, id);
    const ending = context.runInAsyncScope(() => this._call(task, id), this);
    if (task._isSettled()) task._context = undefined;
    return ending;
  }

  /** Why the engine can never start the task. */
  protected _whyRefused(task: Task): Error {
    return enrollError(EnrollError.TooHeavy, task.weight);
  }

  /** Returns false if a listener has cancelled the task. */
  private _announce(task: Task, id: number): boolean {
    this._core._listeners?._emit('task:start', task);
    if (task._isSettled()) this._attempts._endAtOnce(task, id, true, undefined);
    return !task._isSettled();
  }

  private _call(task: Task, id: number): Ending {
    task._begin();
    if (this._core._listeners && !this._announce(task, id)) return NONE;
    let value;
    try {
      value = task._invoke();
      if (isThenable(value)) {
        this._promised._await(task, id, value);
        return NONE;
      }
      if (isGenerator(value)) return new SteppedAttempt(this._core, task, id, value)._begin();
    } catch (error) {
      this._attempts._endAtOnce(task, id, true, error);
      return NONE;
    }
    if (task._deferred || this._core._isHeard(task) || task._isSettled()) {
      this._attempts._endAtOnce(task, id, false, value);
      return NONE;
    }
    // With no one to tell, nothing comes between finishing this task and choosing the next.
    setOutcome(task, State.Done, value);
    task._queue = this._attempts._entries[id] = undefined;
    return id << 1;
  }

  private _giveUpOn(attempt: Attempt): void {
    this._attempts._release(attempt._id);
    this._core._onStuck(attempt);
  }
}
