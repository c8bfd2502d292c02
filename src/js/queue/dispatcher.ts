import { NONE, StepKind } from '../engine/generated/constants.js';
import { guard, report } from '../support/report.js';
import { cancel, cancelAll } from '../task/cancel.js';
import type { TaskPriority } from '../task/names.js';
import { isGenerator, isThenable } from '../support/outcome.js';
import { isCancellation } from '../task/reasons.js';
import { announce, fix, interrupt } from '../task/settle.js';
import { State } from '../task/state.js';
import type { Task } from '../task/task.js';
import { Attempt, SteppedAttempt } from './attempt.js';
import { WorkLoop } from './work-loop.js';

/** The part of a queue that starts tasks when the engine says so, and tells it how they end. */
export abstract class Dispatcher extends WorkLoop {
  /** @internal What each of the engine's ids stands for. */
  readonly _entries: (Task | Attempt | undefined)[] = [];
  /** @internal */
  _processEvent = 'task:process';

  /** @internal Throws if the queue has no such priority. */
  abstract _laneOf(priority: TaskPriority): number;

  /** @internal Whether a task here follows its parent to that priority. */
  abstract _canInherit(priority: TaskPriority): boolean;

  /** @internal Throws unless a task here may be moved to that priority. */
  _checkMove(priority: TaskPriority): void {
    this._laneOf(priority);
  }

  /** @internal */
  protected _perform(kind: StepKind, id: number): void {
    const entry = this._entries[id];
    if (kind === StepKind.Start) this._start(entry as Task, id);
    else if (kind === StepKind.Resume) (entry as SteppedAttempt)._step();
    else if (kind === StepKind.TimedOut) this._timeOut((entry as Attempt)._task);
    else if (kind === StepKind.GraceOver) this._release(id);
    else if (kind === StepKind.Refused) this._refuse(entry as Task);
  }

  /** @internal */
  protected _start(task: Task, id: number): void {
    task._begin();
    let value;
    let failed = false;
    try {
      value = task._invoke();
      if (isThenable(value)) return this._adopt(new Attempt(this, task, id))._await(value);
      if (isGenerator(value)) {
        const attempt = this._adopt(new SteppedAttempt(this, task, id, value));
        return attempt._abandoned ? attempt._stop() : attempt._step();
      }
    } catch (error) {
      value = error;
      failed = true;
    }
    if (task._isSettled()) this._concludeLate(task, task, id, failed, value);
    else this._conclude(task, failed, value);
  }

  /** @internal Puts an attempt in its task's place. The task may have cancelled itself by now. */
  protected _adopt<A extends Attempt>(attempt: A): A {
    attempt._abandoned = attempt._task._isSettled();
    if (this._entries[attempt._id] === attempt._task) this._entries[attempt._id] = attempt;
    return attempt;
  }

  /** @internal The work of an unsettled task has ended. */
  _conclude(task: Task, failed: boolean, value: unknown): void {
    const id = task._id;
    const entry = this._entries[id];
    const retried = failed && !isCancellation(value) && this._retry(task, value);
    // Unless the retry's `when` has cancelled the task, and that has freed the id.
    if (this._entries[id] === entry) this._release(id);
    if (retried || task._isSettled()) return;
    if (failed && isCancellation(value)) {
      task._id = NONE;
      return cancel(task, value);
    }
    fix(task, failed ? State.Failed : State.Done, value);
    announce(task);
  }

  /** @internal Work that was given up has ended. How it failed is of no more interest. */
  _concludeLate(
    entry: Task | Attempt,
    task: Task,
    id: number,
    failed: boolean,
    value: unknown,
  ): void {
    if (this._entries[id] === entry) this._release(id);
    if (!failed) guard(task._extras?._terms?.discard, value);
  }

  /** @internal Gives up a task's place, or the work that it has under way. */
  _abandon(task: Task, id = task._id): void {
    if (id === NONE) return;
    // Reading the table is a cache miss, and a task that has never started has no attempt there.
    const entry = task._state === State.Waiting && !task._extras ? task : this._entries[id];
    if (entry !== task) {
      (entry as Attempt)._abandoned = true;
      task._extend()._abandoned = entry as Attempt;
    }
    if (!this._engine.abandon(id)) this._entries[id] = undefined;
  }

  /** @internal */
  _release(id: number): void {
    this._engine.finish(id);
    this._entries[id] = undefined;
  }

  /** @internal Why the engine can never start the task. */
  protected _refusal(task: Task): unknown {
    return tooHeavy(task._extras?._terms?.weight);
  }

  /** @internal It counts as an attempt. */
  private _refuse(task: Task): void {
    task._begin();
    this._conclude(task, true, this._refusal(task));
  }

  /** @internal */
  private _timeOut(task: Task): void {
    const extras = task._extend();
    const label = task.name === undefined ? 'the task' : `task "${task.name}"`;
    const message = `${label} timed out after ${extras._terms?.timeout} ms`;
    const error = new DOMException(message, 'TimeoutError');
    const id = task._id;
    const retried = this._retry(task, error);
    if (task._isSettled()) return;
    this._abandon(task, id);
    if (!retried) fix(task, State.Failed, error);
    extras._controller ??= new AbortController();
    interrupt(extras, error);
    cancelAll(extras._children ?? [], error);
    if (!retried) announce(task);
  }

  /** @internal Enrols the next attempt, if there is to be one. The old id is left to the caller. */
  private _retry(task: Task, error: unknown): boolean {
    if (!this._engine.can_retry(task._id)) return false;
    const entry = this._entries[task._id];
    const verdict = askWhen(task, error);
    if (task._isSettled()) return false;
    // `when` has ticked the queue, in which the attempt has timed out and been retried already.
    if (this._entries[task._id] !== entry) return true;
    if (verdict === false) return false;
    const id = this._engine.retry(task._id, verdict === true ? undefined : verdict);
    if (id === NONE) return false;
    this._entries[id] = task;
    task._id = id;
    task._state = State.Waiting;
    task._extend()._retrying = true;
    return true;
  }
}

/** @internal */
export function tooHeavy(weight = 1): Error {
  return new RangeError(
    `weight ${weight} is above the limit of a rate, so the task could never start`,
  );
}

function askWhen(task: Task, error: unknown): boolean | number {
  const when = task._extras?._terms?.retry?.when;
  try {
    const verdict = when ? when(error, task.attempt) : true;
    return typeof verdict === 'number' ? verdict : !!verdict;
  } catch (failure) {
    report(failure);
    return false;
  }
}
