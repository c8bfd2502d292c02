import type { Core } from '../../core/core.js';
import type { Ending, Executor } from '../../core/executor.js';
import { Field, NONE, StepKind } from '../../engine/generated/constants.js';
import * as engine from '../../engine/generated/engine.js';
import type { CheckedOptions } from '../../task/record.js';
import type { Task } from '../../task/task.js';
import type { Handler } from '../protocol.js';
import { Call } from './call.js';
import type { WorkerPoolOptions } from './options.js';
import type { OpenPort } from './port.js';
import { Remote, type RemoteOwner } from './remote.js';
import { openWebPort } from './web-port.js';

/** Sends calls to the workers that the engine picks, and starts and ends those as it says. */
export class WorkerExecutor implements Executor, RemoteOwner {
  readonly _openPort: OpenPort;
  private readonly _hasHandlers: boolean;
  private readonly _startTimeout: number;
  private readonly _remotes = new Map<number, Remote>();
  private readonly _sources = new WeakMap<object, Handler>();
  /** Why the last worker was lost. */
  private _lastLoss: unknown;

  constructor(
    readonly _core: Core,
    { create, size, startTimeout = 10_000 }: WorkerPoolOptions,
  ) {
    this._openPort = (listener) => openWebPort(create, listener);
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
    // The engine keeps 256 batch sizes, and a prime spreads hashes over them. A function is known by
    // the length of its source, which a new closure of it shares and which is free to read.
    const handler = this._handlerOf(task);
    const name = typeof handler === 'string' ? handler : String(handler[0].length);
    engine.draft_field(handle, Field.Handler, hash(name) % 251);
    if (affinity !== undefined) engine.draft_field(handle, Field.Group, hash(String(affinity)));
    // Moved buffers cannot be sent again, so the task must never be handed back with a batch.
    if (transfer?.length) engine.draft_field(handle, Field.Alone, 1);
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
        if (remote._outbox.length && remote._flush()) again = true;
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
      const message = `the worker did not call expose() within ${this._startTimeout} ms (startTimeout)`;
      this._remotes.get(subject)?._retire(new Error(message));
    } else {
      this._remotes.get(subject)?._onStall();
    }
    return NONE;
  }

  _runningTasks(): Task[] {
    const calls = [...this._remotes.values()].flatMap((remote) => [
      ...remote._sent._calls,
      ...remote._outbox,
    ]);
    return calls.flatMap((call) => (call && !call._abandoned ? call._task : []));
  }

  _onLost(number: number, error: unknown): void {
    this._remotes.delete(number);
    this._lastLoss = error;
    engine.worker_lost(this._core._handle, number, performance.now());
  }

  /** The remotes stay listed, because the engine may yet find one late to start. */
  _close(): void {
    for (const remote of this._remotes.values()) remote._close();
  }

  private _start(task: Task, id: number): void {
    const remote = this._remotes.get(engine.worker_of(this._core._handle, id)) as Remote;
    task._begin();
    const call = new Call(task, id, remote, this._handlerOf(task), task._arguments());
    this._core._attempts._adopt(call);
    remote._outbox.push(call);
  }

  private _spawn(number: number): void {
    try {
      this._remotes.set(number, new Remote(this, number));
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
