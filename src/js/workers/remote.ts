import { Attempt } from '../queue/attempt.js';
import type { Dispatcher } from '../queue/dispatcher.js';
import { report } from '../report.js';
import { State } from '../task/state.js';
import type { Task } from '../task/task.js';
import { cloneError, unpack } from './errors.js';
import { type FromWorker, type Handler, isMessage, Kind, TAG, type ToWorker } from './protocol.js';

/** What a remote needs of its pool. */
export interface RemoteOwner extends Dispatcher {
  /** Every call to the worker has been accounted for. */
  _onLost(number: number, error: Error): void;
}

/** An attempt that runs in a worker. */
export class RemoteAttempt extends Attempt {
  /** Its place in the batch that was sent. */
  _position = 0;

  constructor(
    task: Task,
    id: number,
    readonly _remote: Remote,
    readonly _handler: Handler,
    readonly _arguments: unknown[],
  ) {
    super(_remote._pool, task, id);
  }

  override _stop(): void {
    this._remote._cancel(this);
  }

  /** The worker never started it. */
  _putBack(): void {
    const { _queue: queue, _task: task, _id: id } = this;
    if (this._abandoned) return this._end(true, undefined);
    queue._engine.put_back(id);
    queue._entries[id] = task;
    task._state = State.Waiting;
  }
}

/** One worker, as its pool sees it. */
export class Remote {
  /** Calls that have yet to be posted. */
  _outbox: RemoteAttempt[] = [];
  /** Calls that have been posted, in the order that the worker will report them. */
  _sent: RemoteAttempt[] = [];
  private _ready = false;
  private readonly _life = new AbortController();

  constructor(
    readonly _pool: RemoteOwner,
    private readonly _number: number,
    private readonly _worker: Worker,
    /** Why a worker of this pool might fail to load, which browsers do not say. */
    likelyCause: string,
  ) {
    const options = { signal: this._life.signal };
    _worker.addEventListener(
      'message',
      ({ data }) => isMessage(data) && this._receive(data as FromWorker),
      options,
    );
    _worker.addEventListener(
      'messageerror',
      () => this._fail('a result could not be read from the worker'),
      options,
    );
    _worker.addEventListener(
      'error',
      (event) => {
        // Once it is ready, the worker reports its own errors, with what it had started.
        if (this._ready) return;
        event.preventDefault();
        this._fail(
          `the worker failed to start: ${event.message ? `${event.message}; ` : ''}${likelyCause}`,
        );
      },
      options,
    );
  }

  /** Posts the outbox as one message. */
  _flush(): void {
    const batch = this._outbox;
    this._outbox = [];
    const cancelled = batch.filter((call) => call._abandoned);
    const failures = this._post(batch.filter((call) => !call._abandoned));
    for (const call of cancelled) call._putBack();
    for (const [call, error] of failures) call._end(true, error);
  }

  _cancel(call: RemoteAttempt): void {
    if (this._sent.includes(call)) this._send([TAG, Kind.Cancel, call._position]);
  }

  /** Ends the worker, and fails what it may have started. */
  _retire(error: Error): void {
    this._close();
    const unsent = this._outbox.splice(0);
    const hit = this._sent.splice(0);
    for (const call of unsent) call._putBack();
    for (const call of hit) call._end(true, error);
    this._pool._onLost(this._number, error);
  }

  _close(): void {
    this._life.abort();
    this._worker.terminate();
  }

  private _fail(message: string, options?: ErrorOptions): void {
    this._retire(new Error(message, options));
    this._pool._work();
  }

  /** Returns the calls that could not be posted, with the reason. */
  private _post(calls: RemoteAttempt[]): Map<RemoteAttempt, unknown> {
    const failures = new Map<RemoteAttempt, unknown>();
    const [first] = calls;
    if (!first) return failures;
    const message: unknown[] = [];
    calls.forEach((call, position) => {
      call._position = position;
      message.push(call._handler, call._arguments);
    });
    try {
      // A task with a transfer list always travels alone.
      this._send([TAG, Kind.Run, message], first._task._extras?._terms?.transfer);
      this._sent = calls;
    } catch (cause) {
      if (calls.length === 1) return failures.set(first, unsendable(first, cause));
      for (const call of calls) {
        try {
          structuredClone(call._arguments);
        } catch (cause) {
          failures.set(call, unsendable(call, cause));
        }
      }
      const rest = calls.filter((call) => !failures.has(call));
      if (failures.size) return new Map([...failures, ...this._post(rest)]);
      for (const call of rest) failures.set(call, unsendable(call, cause));
    }
    return failures;
  }

  private _send(message: ToWorker, transfer: Transferable[] = []): void {
    this._worker.postMessage(message, transfer);
  }

  private _receive(message: FromWorker): void {
    if (message[1] === Kind.Ready) this._onReady(message[2]);
    else if (message[1] === Kind.Report) this._onReport(message[2], message[3], message[4]);
    else this._onFatal(message[2], message[3], message[4]);
  }

  private _onReady(lock: string | undefined): void {
    if (this._ready) return;
    this._ready = true;
    const { signal } = this._life;
    // No event says that a worker has ended, but its lock then comes free.
    const onEnd = () =>
      signal.aborted || this._fail('the worker ended: it was closed or terminated');
    if (lock) navigator.locks.request(lock, { signal }, onEnd).catch(() => {});
    this._pool._engine.worker_ready(this._number);
    this._pool._work();
  }

  private _onReport(outcomes: unknown[], elapsed: number, kept: number): void {
    const pool = this._pool;
    const returned = this._sent.splice(outcomes.length / 2 + kept);
    const finished = this._sent.splice(0, outcomes.length / 2);
    for (const call of finished) pool._engine.time_call(call._id, finished.length, elapsed);
    // Nothing is reconciled until the worker has its next batch.
    pool._workSoon();
    for (const call of returned) call._putBack();
    finished.forEach((call, index) => {
      const value = outcomes[2 * index + 1];
      if (outcomes[2 * index]) call._end(true, unpack(value));
      else call._end(false, value);
    });
  }

  private _onFatal(message: string, hit: number, uncaught: unknown): void {
    this._outbox = this._sent.splice(hit);
    const cause = uncaught ? unpack(uncaught) : undefined;
    // An error that fails no task would go unseen. One at the start fails those that wait.
    if (uncaught && this._ready && this._sent.every((call) => call._abandoned)) report(cause);
    this._fail(message, uncaught ? { cause } : undefined);
  }
}

function unsendable({ _handler: handler }: RemoteAttempt, cause: unknown): Error {
  const callee = typeof handler === 'string' ? `"${handler}"` : 'the function';
  const problem = 'could not be cloned or transferred to the worker; a buffer may be detached';
  return cloneError(`the arguments of ${callee} ${problem}`, cause);
}
