import type { Handle } from '../engine/create.js';
import { FINISHED, KEPT_CAPACITY, NONE } from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';
import { captureContext, within } from '../support/context.js';
import { guard } from '../support/report.js';
import { cancelAll } from '../task/cancel.js';
import { labelOf, withLabel } from '../task/label.js';
import type { TaskRecord } from '../task/record.js';
import { abortError, announce, interrupt, setOutcome } from '../task/settle.js';
import { State } from '../task/state.js';
import type { Task } from '../task/task.js';
import { type Attempt, taskOf } from './attempt.js';
import { askWhen } from './when.js';
import type { WorkLoop } from './work-loop.js';

interface Owner {
  _emit(task: Task, event: 'task:retry', error: unknown, subject: Task, wait: number): void;
}

/** What each of the engine's ids stands for, and every way in which an attempt can end. */
export class Attempts {
  readonly _entries: (Task | Attempt | undefined)[] = [];
  /** Whether the engine learns from how attempts end, which costs a reading of the clock. */
  _areObserved = false;

  constructor(
    private readonly _handle: Handle,
    private readonly _loop: WorkLoop,
    private readonly _owner: Owner,
  ) {}

  /** Puts an attempt in its task's place. The task may have cancelled itself by now. */
  _adopt(attempt: Attempt): void {
    attempt._abandoned = attempt._task._isSettled();
    if (captureContext) attempt._context = attempt._task._context ?? captureContext();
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

  /** The attempt does not count, so its task gets its place in line back. */
  _putBack(attempt: Attempt): void {
    if (attempt._abandoned) return this._end(attempt, true, undefined);
    engine.put_back(this._handle, attempt._id);
    this._entries[attempt._id] = attempt._task;
    attempt._task._state = State.Waiting;
  }

  /** The engine can never start the task. It counts as an attempt. */
  _refuse(task: Task, error: unknown): void {
    task._begin();
    this._conclude(task, true, error instanceof Error ? withLabel(task, error) : error);
  }

  /** Fails a task that waits, whatever attempts it has left. */
  _reject(task: Task, error: unknown): void {
    this._release(task._id);
    setOutcome(task, State.Failed, error);
    announce(task);
  }

  _timeOut(id: number): void {
    const task = (this._entries[id] as Attempt)._task;
    const lazy = task._lazyState();
    const message = `${labelOf(task)} timed out after ${lazy._options?.timeout} ms`;
    const next = engine.retry(this._handle, id);
    this._abandonStarted(task, id);
    lazy._controller ??= new AbortController();
    const error = new DOMException(message, 'TimeoutError');
    within(task._context, () => this._retryOrFail(task, next, error, true));
  }

  /** Gives up a task's place, or its work. */
  _abandon(task: TaskRecord): void {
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
    else if (entry !== task) (entry as Attempt)._label = labelOf(task);
  }

  /** The work of an unsettled task has ended. */
  private _conclude(task: Task, failed: boolean, value: unknown): void {
    if (this._areObserved) engine.observe(this._handle, task._id, failed, performance.now());
    if (failed) return this._fail(task, value);
    this._release(task._id);
    setOutcome(task, State.Done, value);
    announce(task);
  }

  private _fail(task: Task, error: unknown): void {
    const next = engine.retry(this._handle, task._id);
    this._release(task._id);
    within(task._context, () => this._retryOrFail(task, next, error, false));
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
    const discard = task._lazy?._options?.discard;
    if (discard && !failed) within(entry._context, () => guard(discard, value));
  }

  /** An attempt is over, and its id seen to. `next` is that of the next attempt, or `NONE`. */
  private _retryOrFail(task: Task, next: number, error: unknown, timedOut: boolean): void {
    if (next === NONE) {
      setOutcome(task, State.Failed, error);
    } else {
      this._entries[(task._id = next)] = task;
      task._state = State.Waiting;
      task._lazyState()._retrying = true;
    }
    const lazy = task._lazy;
    if (timedOut && lazy) interrupt(lazy, error);
    if (lazy?._children) cancelAll(lazy._children, timedOut ? error : undefined);
    if (next === NONE) return announce(task);
    if (task._isSettled()) return;
    askWhen(lazy?._options?.retry?.when, error, task.attempt, (wait) => {
      if (!task._isSettled()) this._backOff(task, wait, error);
      this._loop._reconcile();
    });
  }

  private _backOff(task: Task, asked: number | undefined, error: unknown): void {
    const wait = engine.back_off(this._handle, task._id, asked, performance.now());
    if (wait < Infinity) {
      this._owner._emit(task, 'task:retry', error, task, Math.max(0, wait));
      // Not sooner, and not after the last attempt: the error may be a response that is still read.
      return task._lazy?._controller?.abort(abortError(labelOf(task)));
    }
    this._reject(task, error);
  }
}
