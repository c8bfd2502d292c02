import type { Attempts } from '../../core/attempts.js';
import type { Core } from '../../core/core.js';
import * as engine from '../../engine/generated/engine.js';
import { report } from '../../support/report.js';
import { unpack } from '../errors.js';
import { type Entry, type FromWorker, Kind, TAG } from '../protocol.js';
import type { Call, Callee } from './call.js';
import { encode, findUnsendable } from './outgoing.js';
import type { OpenPort, Port, PortListener } from './port.js';
import { SentBatch } from './sent-batch.js';

/** What a remote needs of its pool. */
export interface RemoteOwner {
  readonly _core: Core;
  readonly _openPort: OpenPort;
  /** Every call to the worker has been accounted for. */
  _onLost(number: number, error: Error): void;
}

/** One worker, as its pool sees it. */
export class Remote implements Callee, PortListener {
  readonly _attempts: Attempts;
  /** Calls that have yet to be posted. */
  _outbox: Call[] = [];
  _sent = new SentBatch([]);
  private readonly _core: Core;
  private readonly _port: Port;
  private _ready = false;

  /** Starts the worker, or throws. */
  constructor(
    private readonly _owner: RemoteOwner,
    private readonly _number: number,
  ) {
    this._core = _owner._core;
    this._attempts = this._core._attempts;
    this._port = _owner._openPort(this);
  }

  _onMessage(message: FromWorker): void {
    this._core._loop._workAfter(() => this._receive(message));
  }

  _onFault(message: string, options?: ErrorOptions): void {
    this._core._loop._workAfter(() => this._retire(new Error(message, options)));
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

  _cancel(call: Call): void {
    if (this._sent._calls[call._position] === call)
      this._port._post([TAG, Kind.Cancel, call._position]);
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
      engine.worker_heard(this._core._handle, this._number);
      this._core._loop._workAfter(() => sent._read(entry));
    };
    sent._journal.onmessage = ({ data }) => read(data as Entry);
    // Such an entry still counts, or a call that has started would be taken back.
    sent._journal.onmessageerror = () => read([]);
  }

  _retire(error: Error): void {
    this._close();
    const unsent = this._outbox.splice(0);
    const hit = this._sent._takeFrom(0);
    for (const call of unsent) call._putBack();
    for (const call of hit) call._end(true, error);
    this._owner._onLost(this._number, error);
  }

  _close(): void {
    this._sent._closeJournal();
    this._port._close();
  }

  /** Returns the calls that could not be posted, with the reason. */
  private _post(calls: Call[]): [Call, Error][] {
    const first = calls[0];
    if (!first) return [];
    try {
      // A task with a transfer list always travels alone.
      this._port._post(encode(calls), first._task._lazy?._options?.transfer);
      this._sent = new SentBatch(calls);
      return [];
    } catch (cause) {
      const failures = findUnsendable(calls, cause);
      const rest = calls.filter((call) => !failures.has(call));
      return [...failures, ...this._post(rest)];
    }
  }

  private _receive(message: FromWorker): void {
    if (message[1] === Kind.Report) this._onReport(message[2], message[3], message[4], message[5]);
    else if (message[1] === Kind.Journal) this._onJournal(message[2]);
    else if (message[1] === Kind.Ready) this._onReady();
    else this._onFatal(message[2], message[3], message[4]);
  }

  private _onReady(): void {
    if (!this._ready) engine.worker_ready(this._core._handle, this._number);
    this._ready = true;
  }

  private _onJournal(journal: MessagePort): void {
    engine.worker_heard(this._core._handle, this._number);
    this._sent._journal = journal;
  }

  private _onReport(first: number, outcomes: unknown[], kept: number, elapsed: number): void {
    const next = first + outcomes.length / 2;
    if (kept < Infinity) this._putBackFrom(next + kept);
    for (let position = first, index = 0; position < next; position++, index += 2) {
      this._sent._settle(position, outcomes[index], outcomes[index + 1]);
    }
    if (!kept) engine.batch_ended(this._core._handle, this._number, next, elapsed);
  }

  private _onFatal(message: string, end: number, uncaught: unknown): void {
    const sent = this._sent;
    this._outbox = sent._takeFrom(end);
    const cause = uncaught ? unpack(uncaught) : undefined;
    // An error that fails no task would go unseen. One at the start fails those that wait.
    if (uncaught && this._ready && sent._calls.every((call) => call?._abandoned ?? true))
      report(cause);
    this._onFault(message, uncaught ? { cause } : undefined);
  }

  private _putBackFrom(position: number): void {
    for (const call of this._sent._takeFrom(position)) call._putBack();
  }
}
