import type { Core } from '../../core/core.js';
import type { Ending, Executor } from '../../core/executor.js';
import { Field, NONE, StepKind } from '../../engine/generated/constants.js';
import * as engine from '../../engine/generated/engine.js';
import { Deferred } from '../../support/deferred.js';
import type { CheckedOptions } from '../../task/record.js';
import type { Task } from '../../task/task.js';
import { type Handler, Wants } from '../protocol.js';
import { Call } from './call.js';
import type { WorkerPoolOptions } from './options.js';
import { openPort } from './open-port.js';
import type { OpenPort } from './port.js';
import { Remote, type RemoteOwner } from './remote.js';
import { Setups } from './setups.js';
import { kilobytesOf } from './size.js';

/** Arguments of more kilobytes than this take longer to clone than a message takes. */
const LARGE = 16;

/** Sends calls to the workers that the engine picks, and starts and ends those as it says. */
export class WorkerExecutor implements Executor, RemoteOwner {
  readonly _openPort: OpenPort;
  readonly _idleTimeout: number;
  readonly _setups = new Setups();
  private readonly _hasHandlers: boolean;
  private readonly _startTimeout: number;
  private readonly _remotes = new Map<number, Remote>();
  private readonly _sources = new WeakMap<object, Handler>();
  /** Why the last worker was lost. */
  private _lastLoss: unknown;

  constructor(
    readonly _core: Core,
    { create, size, startTimeout = 10_000, idleTimeout }: WorkerPoolOptions,
  ) {
    this._openPort = (listener) => openPort(create, listener);
    // The handlers of a worker file may keep state, which ending it would lose.
    this._idleTimeout = idleTimeout ?? (create ? Infinity : 10_000);
    this._hasHandlers = !!create;
    this._startTimeout = startTimeout;
    const cores = globalThis.navigator?.hardwareConcurrency;
    engine.use_workers(_core._handle, size, cores, startTimeout);
  }

  _checkAction(action: unknown): void {
    if (typeof action === 'string' && !this._hasHandlers) {
      throw new TypeError(
        `handler "${action}" needs a worker that exposes it: give the pool a create option`,
      );
    }
  }

  _check(task: Task, { transfer, retry }: CheckedOptions): void {
    this._checkAction(task._action);
    if (transfer?.length && retry && retry.attempts > 1) {
      throw new TypeError('transfer cannot be used with retry: moved buffers cannot be sent again');
    }
  }

  _draft(task: Task, { affinity, transfer }: CheckedOptions): void {
    const handle = this._core._handle;
    // The engine keeps 256 costs, and a prime spreads hashes over them. A function is known by
    // the length of its source, which a new closure of it shares and which is free to read.
    const handler = this._handlerOf(task);
    const number = typeof handler === 'string' ? hash(handler) : handler[0].length;
    engine.draft_field(handle, Field.Handler, number % 251);
    if (affinity !== undefined) engine.draft_field(handle, Field.Group, hash(String(affinity)));
    const size = kilobytesOf(task._arguments(), transfer);
    if (size) engine.draft_field(handle, Field.Size, size);
    if (size > LARGE) task._lazyState()._isLarge = true;
  }

  _setUp(name: string, args: unknown[]): Promise<void> {
    const done = this._setups._add(name, args, (setup) => {
      const live = [...this._remotes.values()].filter((remote) => remote._isReady);
      return Promise.all(
        live.map((remote) => {
          const done = new Deferred();
          remote._setUp(setup, done);
          return done._promise;
        }),
      );
    });
    // The set-up that it replaces may be why they failed.
    engine.forget_failed_starts(this._core._handle);
    this._core._reconcile();
    return done;
  }

  _reconcile(): void {
    for (const remote of this._remotes.values()) remote._outbox._flushCancelled();
  }

  _looksAhead(): boolean {
    return true;
  }

  _run(poll: () => void): void {
    // Posting can fail a task, which makes room for another.
    for (let again = true; again;) {
      poll();
      again = false;
      for (const remote of this._remotes.values()) {
        if (remote._outbox._calls.length && remote._flush()) again = true;
      }
    }
  }

  _perform(kind: StepKind, subject: number): Ending {
    const attempts = this._core._attempts;
    if (kind === StepKind.Start) {
      this._start(attempts._entries[subject] as Task, subject);
    } else if (kind === StepKind.TimedOut) {
      attempts._timeOut(subject);
    } else if (kind === StepKind.Refused) {
      attempts._refuse(attempts._entries[subject] as Task, this._lastLoss);
    } else if (kind === StepKind.GraceOver) {
      const message =
        'the worker was terminated, because a cancelled task in it did not stop within grace';
      const call = attempts._entries[subject] as Call;
      call._callee._retire(new Error(message));
      this._core._onStuck(call, call._sender);
    } else if (kind === StepKind.Spawn) {
      this._spawn(subject);
    } else if (kind === StepKind.StartTimedOut) {
      const remote = this._remotes.get(subject);
      const late = remote?._isReady ? 'finish a setup' : 'call expose()';
      const message = `the worker did not ${late} within ${this._startTimeout} ms (startTimeout)`;
      if (remote) remote._retire(new Error(message));
      else this._onLost(subject);
    } else {
      this._remotes.get(subject)?._onStall();
    }
    return NONE;
  }

  _runningTasks(): Task[] {
    const calls = [...this._remotes.values()].flatMap((remote) => [
      ...remote._sent.values(),
      ...remote._outbox._calls,
    ]);
    return calls.flatMap((call) => (call._abandoned ? [] : call._task));
  }

  _onLost(number: number, error?: unknown): void {
    this._remotes.delete(number);
    this._lastLoss = error;
    engine.worker_lost(this._core._handle, number, !!error, performance.now());
  }

  _close(): void {
    for (const remote of this._remotes.values()) remote._close();
    this._remotes.clear();
  }

  private _start(task: Task, id: number): void {
    const { _handle: handle, _attempts: attempts } = this._core;
    const remote = this._remotes.get(engine.worker_of(handle, id)) as Remote;
    const follows = engine.call_follows(handle);
    task._begin();
    const call = new Call(task, id, remote, this._handlerOf(task));
    if (this._core._hears('task:start', task)) call._wants |= Wants.Start;
    if (follows !== NONE) call._follows = (attempts._entries[follows] as Call)._number;
    attempts._adopt(call);
    remote._outbox._add(call);
  }

  private _spawn(number: number): void {
    if (this._core._disposed) return;
    try {
      this._remotes.set(number, new Remote(this, number));
      // By `create`, which is the application's.
      if (this._core._disposed) this._close();
    } catch (error) {
      this._onLost(number, error);
    }
  }

  private _handlerOf({ _action: action }: Task): Handler {
    if (typeof action === 'string') return action;
    let handler = this._sources.get(action as object);
    if (!handler) this._sources.set(action as object, (handler = [String(action)]));
    return handler;
  }
}

/** Keys that count up get numbers that count up, and so spread evenly over the workers. */
function hash(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++)
    hash = (hash * 31 + text.charCodeAt(index)) & 0xffffff;
  return hash;
}
