import type { Dispatcher } from '../../queue/dispatcher.js';
import { report } from '../../support/report.js';
import { unpack } from '../errors.js';
import { blame, encode } from './outgoing.js';
import { type Entry, type FromWorker, isMessage, Kind, TAG, type ToWorker } from '../protocol.js';
import type { RemoteAttempt } from './remote-attempt.js';
import { SentBatch } from './sent-batch.js';

/** What a remote needs of its pool. */
export interface RemoteOwner extends Dispatcher {
  /** Every call to the worker has been accounted for. */
  _onLost(number: number, error: Error): void;
}

/** One worker, as its pool sees it. */
export class Remote {
  /** Calls that have yet to be posted. */
  _outbox: RemoteAttempt[] = [];
  _sent = new SentBatch([]);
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
      ({ data }) => isMessage(data) && _pool._workAfter(() => this._receive(data as FromWorker)),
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

  /** Posts the outbox as one message, and returns whether any call stayed behind. */
  _flush(): boolean {
    const batch = this._outbox;
    this._outbox = [];
    // Sorted first, because posting runs the getters of arguments, which may cancel more.
    const cancelled = batch.filter((call) => call._abandoned);
    const failures = this._post(batch.filter((call) => !call._abandoned));
    for (const call of cancelled) call._putBack();
    for (const [call, error] of failures) call._end(true, error);
    return cancelled.length + failures.length > 0;
  }

  _cancel(call: RemoteAttempt): void {
    if (this._sent._calls[call._position] === call) this._send([TAG, Kind.Cancel, call._position]);
  }

  /**
   * The worker is stuck in a call. The first time, its journal is opened; when that falls silent
   * too, the calls that it does not mention are taken back.
   */
  _onStall(): void {
    const sent = this._sent;
    if (!sent._journal) return;
    if (sent._started) return this._putBackFrom(sent._started);
    const read = (entry: Entry) => {
      this._pool._engine.worker_heard(this._number);
      this._pool._workAfter(() => sent._read(entry));
    };
    sent._journal.onmessage = ({ data }) => read(data as Entry);
    // Such an entry still counts, or a call that has started would be taken back.
    sent._journal.onmessageerror = () => read([]);
  }

  /** Ends the worker, and fails what it may have started. */
  _retire(error: Error): void {
    this._close();
    const unsent = this._outbox.splice(0);
    const hit = this._sent._takeFrom(0);
    for (const call of unsent) call._putBack();
    for (const call of hit) call._end(true, error);
    this._pool._onLost(this._number, error);
  }

  _close(): void {
    this._life.abort();
    this._sent._closeJournal();
    this._worker.terminate();
  }

  private _fail(message: string, options?: ErrorOptions): void {
    this._pool._workAfter(() => this._retire(new Error(message, options)));
  }

  /** Returns the calls that could not be posted, with the reason. */
  private _post(calls: RemoteAttempt[]): [RemoteAttempt, Error][] {
    const first = calls[0];
    if (!first) return [];
    try {
      // A task with a transfer list always travels alone.
      this._send(encode(calls), first._task._extras?._terms?.transfer);
      this._sent = new SentBatch(calls);
      return [];
    } catch (cause) {
      const failures = blame(calls, cause);
      const rest = calls.filter((call) => !failures.has(call));
      return [...failures, ...this._post(rest)];
    }
  }

  private _send(message: ToWorker, transfer?: Transferable[]): void {
    this._worker.postMessage(message, transfer && { transfer });
  }

  private _receive(message: FromWorker): void {
    if (message[1] === Kind.Report) this._onReport(message[2], message[3], message[4], message[5]);
    else if (message[1] === Kind.Journal) this._onJournal(message[2]);
    else if (message[1] === Kind.Ready) this._onReady(message[2]);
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
  }

  private _onJournal(journal: MessagePort): void {
    this._pool._engine.worker_heard(this._number);
    this._sent._journal = journal;
  }

  private _onReport(first: number, outcomes: unknown[], kept: number, elapsed: number): void {
    const next = first + outcomes.length / 2;
    if (kept < Infinity) this._putBackFrom(next + kept);
    for (let position = first, index = 0; position < next; position++, index += 2) {
      this._sent._settle(position, outcomes[index], outcomes[index + 1]);
    }
    if (!kept) this._pool._engine.batch_ended(this._number, next, elapsed);
  }

  private _onFatal(message: string, end: number, uncaught: unknown): void {
    const sent = this._sent;
    this._outbox = sent._takeFrom(end);
    const cause = uncaught ? unpack(uncaught) : undefined;
    // An error that fails no task would go unseen. One at the start fails those that wait.
    if (uncaught && this._ready && sent._calls.every((call) => call?._abandoned ?? true))
      report(cause);
    this._fail(message, uncaught ? { cause } : undefined);
  }

  private _putBackFrom(position: number): void {
    for (const call of this._sent._takeFrom(position)) call._putBack();
  }
}
