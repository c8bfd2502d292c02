import type { Context } from '../support/context.js';
import { Deferred, ignore } from '../support/deferred.js';
import { type Emitter, Listeners } from '../support/listeners.js';
import * as is from '../support/validate.js';
import { viewOfAttempt } from './attempt-view.js';
import { cancel } from './cancel.js';
import { labelOf, parentOf } from './label.js';
import { LazyState, NO_ID, type TaskQueue } from './record.js';
import { setPriority, setRank } from './family.js';
import type { TaskPriority, TaskStatus } from './names.js';
import type { Outcome } from '../support/outcome.js';
import { abortError, setOutcome, settlePromise } from './settle.js';
import { Call, CALL_BITS, ID_SHIFT, State, STATE_BITS, STATUSES } from './state.js';

/**
 * The events of a task. Exactly one of them happens, once.
 *
 * @example
 * ```ts
 * import { Task, TaskManager } from 'framelane';
 *
 * new TaskManager().enroll(new Task('normal', () => 42)).on('done', (value) => console.log(value));
 * ```
 */
export type TaskEvents<T> = {
  done: [result: T];
  error: [error: unknown];
  abort: [reason: unknown];
};

/** Declared as a method, so that naming `T` alone does not demand `unknown` parameters. */
export type Action<T, Args extends unknown[]> = { run(...args: Args): Outcome<T> }['run'];

const EVENTS = /* @__PURE__ */ STATUSES.slice(State.Done);

/**
 * One unit of work. It is enrolled once and settles exactly once.
 *
 * `uuid`, `promise`, `signal` and the listeners cost nothing until they are used. A failure that
 * nobody observes goes to `reportError`. A cancellation is never reported as a failure.
 *
 * @example
 * ```ts
 * import { Task, TaskManager } from 'framelane';
 *
 * const task = new TaskManager().enroll(new Task('normal', Math.hypot, 3, 4));
 * console.log(await task.promise); // 5
 * ```
 */
export class Task<
  T = unknown,
  Args extends unknown[] = unknown[],
  Priority extends TaskPriority = TaskPriority,
> implements Emitter<TaskEvents<T>> {
  /** @internal */ _priority: TaskPriority;
  /** @internal A function, or the name of a worker's handler. Dropped on settling. */
  _action: unknown;
  /** @internal The arguments, as `Call` says; once settled, the result, error or reason. */
  _value: unknown;
  /** @internal A `State`, a `Call` and an id. */ _flags: number;
  /** @internal */ _queue: TaskQueue | undefined;
  /** @internal */ _lazy: LazyState | undefined;
  /** @internal */ _deferred: Deferred | undefined;
  /** @internal Never added in a browser. */ _context?: Context;

  /**
   * @internal V8 throws away all the code that makes tasks when a field first changes, and again when
   * no task is left. One that has been through its life, and stays, prevents both.
   */
  static readonly _specimen = lived(new Task('', ignore));

  constructor(priority: Priority, action: Action<T, Args>, ...args: Args) {
    if (typeof priority !== 'string') is.string(priority, 'priority');
    if (typeof action !== 'function' && !(priority === 'worker' && typeof action === 'string')) {
      is.callable(action, 'action');
    }
    this._priority = priority;
    this._action = action;
    // Most tasks have one argument or none, and then the array is never allocated.
    this._value = args.length > 1 ? args : args[0];
    const call = args.length > 1 ? Call.Spread : args.length ? Call.Single : Call.Bare;
    this._flags = (NO_ID << ID_SHIFT) | call;
    this._queue = undefined;
    this._lazy = undefined;
    this._deferred = undefined;
  }

  /** A random identifier, for logs and maps. */
  get uuid(): string {
    // `crypto.randomUUID` exists only in secure contexts.
    return (this._lazyState()._uuid ??= 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(
      /[xy]/g,
      (digit) =>
        Math.floor(digit === 'x' ? Math.random() * 16 : 8 + Math.random() * 4).toString(16),
    ));
  }

  /** The `name` option that the task was enrolled with. */
  get name(): string | undefined {
    return this._lazy?._options?.name;
  }

  /** The task that it follows, until it settles. One that has succeeded leaves it to its own parent. */
  get parent(): Task | undefined {
    return parentOf(this) as Task | undefined;
  }

  /** Where the task is in its life. */
  get status(): TaskStatus {
    return STATUSES[this._state];
  }

  /** Orders its start, its next step, its retry and its stages. Once it has settled, a change does nothing. */
  get priority(): TaskPriority {
    return this._priority;
  }

  set priority(priority: TaskPriority) {
    is.string(priority, 'priority');
    if (!this._isSettled()) setPriority(this, priority);
  }

  /** Order within the priority, lower first. May be changed when `priority` may. */
  get rank(): number {
    return this._lazy?._rank ?? 0;
  }

  set rank(rank: number) {
    is.anyNumber(rank, 'rank');
    if (!this._isSettled()) setRank(this, rank);
  }

  /** What it takes from `maxWeight`, `weightPerFrame` and weighted rates. May be changed when `priority` may. */
  get weight(): number {
    return this._lazy?._weight ?? 1;
  }

  set weight(weight: number) {
    is.weight(weight, 'weight');
    if (this._isSettled()) return;
    this._queue?._reweigh?.(this, weight);
    this._lazyState()._weight = weight;
    this._queue?._reconcile();
  }

  /** 1 on the first try. */
  get attempt(): number {
    return this._lazy?._attempt ?? 1;
  }

  /** Rejects at once on cancel, with the reason (default: an `AbortError` `DOMException`). */
  get promise(): Promise<T> {
    if (!this._deferred) {
      this._deferred = new Deferred();
      if (this._isSettled()) settlePromise(this, this._deferred);
    }
    return this._deferred._promise as Promise<T>;
  }

  /** Aborts when the current attempt is cancelled, times out, or has failed and is to be retried. */
  get signal(): AbortSignal {
    const controller = (this._lazyState()._controller ??= new AbortController());
    if (this._state === State.Aborted) controller.abort(this._outcome());
    return controller.signal;
  }

  /** Cancels the task, wherever it is. Does nothing once it has settled. */
  abort(reason?: unknown): void {
    cancel(this._self, reason);
  }

  /** Calls `listener` if the task settles that way. */
  on<K extends keyof TaskEvents<T>>(event: K, listener: (...args: TaskEvents<T>[K]) => void): this {
    this._listen()._add(event, listener, false);
    return this;
  }

  /** The same as `on`, since a task settles once. */
  once<K extends keyof TaskEvents<T>>(
    event: K,
    listener: (...args: TaskEvents<T>[K]) => void,
  ): this {
    this._listen()._add(event, listener, true);
    return this;
  }

  /** Removes a listener that `on` or `once` added. */
  off<K extends keyof TaskEvents<T>>(
    event: K,
    listener: (...args: TaskEvents<T>[K]) => void,
  ): this {
    this._listen()._remove(event, listener);
    return this;
  }

  /** @internal Vue makes proxies only of objects without one. */
  get [Symbol.toStringTag](): string {
    return 'Task';
  }

  /** @internal */
  get _self(): this {
    return this;
  }

  /** @internal */
  get _takenSignal(): AbortSignal | undefined {
    return this._lazy?._controller?.signal;
  }

  /** @internal */
  get _state(): State {
    return this._flags & STATE_BITS;
  }

  /** @internal */
  set _state(state: State) {
    this._flags = (this._flags & ~STATE_BITS) | state;
  }

  /** @internal The engine's name for the current attempt. */
  get _id(): number {
    return this._flags >> ID_SHIFT;
  }

  /** @internal */
  set _id(id: number) {
    this._flags = (this._flags & (CALL_BITS | STATE_BITS)) | (id << ID_SHIFT);
  }

  /** @internal */
  _setCall(call: Call): void {
    this._flags = (this._flags & ~CALL_BITS) | call;
  }

  /** @internal */
  _isSettled(): boolean {
    return this._state > State.Running;
  }

  /** @internal */
  _lazyState(): LazyState {
    return (this._lazy ??= new LazyState());
  }

  /** @internal A default reason is slow to make, so it waits for this. */
  _outcome(): unknown {
    if (this._state === State.Aborted && this._value === undefined)
      this._value = abortError(labelOf(this));
    return this._value;
  }

  /** @internal Marks the start of an attempt. */
  _begin(): void {
    this._state = State.Running;
    const lazy = this._lazy;
    if (lazy?._retrying) {
      lazy._retrying = false;
      lazy._attempt++;
      if (lazy._controller?.signal.aborted) lazy._controller = undefined;
    }
  }

  /** @internal Calls the action on this thread. */
  _invoke(): unknown {
    const action = this._action as (...args: unknown[]) => unknown;
    const call: Call = this._flags & CALL_BITS;
    if (call === Call.Bare) return action();
    if (call === Call.Single) return action(this._value);
    return call === Call.WithTask
      ? action(this._forAction())
      : action(...(this._value as unknown[]));
  }

  /** @internal The task, as the action of this attempt is given it. */
  _forAction(): this {
    return this._lazy?._options?.retry ? viewOfAttempt(this) : this;
  }

  /** @internal What a worker is to call the action with. */
  _arguments(): unknown[] {
    const call: Call = this._flags & CALL_BITS;
    if (call === Call.Spread) return this._value as unknown[];
    return call === Call.Single ? [this._value] : [];
  }

  /** @internal */
  _inherits(priority: TaskPriority): boolean {
    return this._queue?._priorities._canInherit(priority) ?? true;
  }

  /** @internal */
  _onSettled?(): boolean;

  /** @internal */
  private _listen(): Listeners {
    return (this._lazyState()._listeners ??= new Listeners(EVENTS));
  }
}

function lived(task: Task): Task {
  setOutcome(task, State.Done, task);
  return task;
}
