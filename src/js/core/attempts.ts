import type { Handle } from '../engine/create.js';
import { FINISHED, KEPT_CAPACITY, NONE } from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';
import { guard, report } from '../support/report.js';
import { cancel, cancelAll } from '../task/cancel.js';
import { isCancellation } from '../task/reasons.js';
import { NO_ID, type TaskRecord } from '../task/record.js';
import { announce, interrupt, setOutcome } from '../task/settle.js';
import { State } from '../task/state.js';
import type { Task } from '../task/task.js';
import { type Attempt, taskOf } from './attempt.js';
import type { WorkLoop } from './work-loop.js';

/** What each of the engine's ids stands for, and every way in which an attempt can end. */
export class Attempts {
  readonly _entries: (Task | Attempt | undefined)[] = [];

  constructor(
    private readonly _handle: Handle,
    private readonly _loop: WorkLoop,
  ) {}

  /** Puts an attempt in its task's place. The task may have cancelled itself by now. */
  _adopt(attempt: Attempt): void {
    attempt._abandoned = attempt._task._isSettled();
    if (this._entries[attempt._id] === attempt._task) this._entries[attempt._id] = attempt;
  }

  /** The work of an attempt has ended. */
  _end(attempt: Attempt, failed: boolean, value: unknown): void {
    if (attempt._abandoned) this._concludeLate(attempt, attempt._task, attempt._id, failed, value);
    else this._conclude(attempt._task, failed, value);
    this._loop._reconcile();
  }

  /** The same, for work that ended within the call that started it. */
  _endAtOnce(task: Task, id: number, failed: boolean, value: unknown): void {
    if (task._isSettled()) this._concludeLate(task, task, id, failed, value);
    else this._conclude(task, failed, value);
  }

  /** The attempt was never begun, so its task gets its place in line back. */
  _putBack(attempt: Attempt): void {
    if (attempt._abandoned) return this._end(attempt, true, undefined);
    engine.put_back(this._handle, attempt._id);
    this._entries[attempt._id] = attempt._task;
    attempt._task._state = State.Waiting;
  }

  /** The engine can never start the task. It counts as an attempt. */
  _refuse(task: Task, error: unknown): void {
    task._begin();
    this._conclude(task, true, error);
  }

  _timeOut(id: number): void {
    const task = (this._entries[id] as Attempt)._task;
    const lazy = task._lazyState();
    const label = task.name === undefined ? 'the task' : `task "${task.name}"`;
    const message = `${label} timed out after ${lazy._options?.timeout} ms`;
    const error = new DOMException(message, 'TimeoutError');
    const retried = this._retry(task, error);
    if (task._isSettled()) return;
    this._abandonStarted(task, id);
    if (!retried) setOutcome(task, State.Failed, error);
    lazy._controller ??= new AbortController();
    interrupt(lazy, error);
    cancelAll(lazy._children ?? [], error);
    if (!retried) announce(task);
  }

  /** Gives up a task's place, or its work. */
  _abandon(task: TaskRecord): void {
    if (task._id === NO_ID) return;
    if (task._state === State.Waiting) this._cancelWaiting(task._id);
    else this._abandonStarted(task, task._id);
  }

  /** Some task of the lane, which has given up its place or its work. */
  _takeAny(lane: number): Task | undefined {
    const answer = engine.take_any(this._handle, lane);
    if (answer === NONE) return undefined;
    const id = answer >> 1;
    const entry = this._entries[id] as Task | Attempt;
    // Only the engine knows: a task that it has refused is running here, and waiting there.
    if (answer & FINISHED) {
      this._entries[id] = undefined;
      return entry as Task;
    }
    this._abandonStarted(taskOf(entry), id);
    return taskOf(entry);
  }

  /** Returns false if that needs no reconciling. */
  _cancelWaiting(id: number): boolean {
    this._entries[id] = undefined;
    return engine.cancel(this._handle, id);
  }

  _release(id: number): void {
    engine.finish(this._handle, id);
    this._entries[id] = undefined;
  }

  /** Stops waiting for cancelled work that still holds a slot. */
  _releaseAll(): void {
    this._entries.forEach((entry, id) => entry && this._release(id));
  }

  /** The engine holds no task, and has given back its own tables. */
  _releaseMemory(): void {
    if (this._entries.length > KEPT_CAPACITY) this._entries.length = 0;
  }

  private _abandonStarted(task: TaskRecord, id: number): void {
    const entry = this._entries[id];
    if (entry !== task) {
      (entry as Attempt)._abandoned = true;
      task._lazyState()._abandoned = entry as Attempt;
    }
    const isStopping = engine.abandon(this._handle, id, performance.now());
    if (!isStopping) this._entries[id] = undefined;
  }

  /** The work of an unsettled task has ended. */
  private _conclude(task: Task, failed: boolean, value: unknown): void {
    if (failed) return this._fail(task, value);
    this._release(task._id);
    setOutcome(task, State.Done, value);
    announce(task);
  }

  private _fail(task: Task, error: unknown): void {
    const id = task._id;
    const entry = this._entries[id];
    const retried = !isCancellation(error) && this._retry(task, error);
    // Unless the retry's `when` has cancelled the task, and that has freed the id.
    if (this._entries[id] === entry) this._release(id);
    if (retried || task._isSettled()) return;
    if (isCancellation(error)) {
      task._id = NO_ID;
      return cancel(task, error);
    }
    setOutcome(task, State.Failed, error);
    announce(task);
  }

  /** Work that was given up has ended. How it failed is of no more interest. */
  private _concludeLate(
    entry: Task | Attempt,
    task: Task,
    id: number,
    failed: boolean,
    value: unknown,
  ): void {
    if (this._entries[id] === entry) this._release(id);
    if (!failed) guard(task._lazy?._options?.discard, value);
  }

  /** Enrols the next attempt, if there is to be one. The old id is left to the caller. */
  private _retry(task: Task, error: unknown): boolean {
    if (!engine.can_retry(this._handle, task._id)) return false;
    const entry = this._entries[task._id];
    const verdict = askWhen(task, error);
    if (task._isSettled()) return false;
    // `when` has ticked the queue, in which the attempt has timed out and been retried already.
    if (this._entries[task._id] !== entry) return true;
    if (verdict === false) return false;
    const wait = verdict === true ? undefined : verdict;
    const id = engine.retry(this._handle, task._id, wait, performance.now());
    if (id === NONE) return false;
    this._entries[id] = task;
    task._id = id;
    task._state = State.Waiting;
    task._lazyState()._retrying = true;
    return true;
  }
}

function askWhen(task: Task, error: unknown): boolean | number {
  const when = task._lazy?._options?.retry?.when;
  try {
    const verdict = when ? when(error, task.attempt) : true;
    return typeof verdict === 'number' ? verdict : !!verdict;
  } catch (failure) {
    report(failure);
    return false;
  }
}
