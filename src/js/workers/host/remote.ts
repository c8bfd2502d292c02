import type { Attempts } from '../../core/attempts.js';
import type { Core } from '../../core/core.js';
import { titleOf } from '../../core/trace.js';
import * as engine from '../../engine/generated/engine.js';
import type { Deferred } from '../../support/deferred.js';
import { report } from '../../support/report.js';
import { unpack } from '../errors.js';
import { type Fatal, type FromWorker, Kind, NO_CALL, type Report, TAG } from '../protocol.js';
import type { Call, Callee } from './call.js';
import { Journal } from './journal.js';
import { Outbox } from './outbox.js';
import type { OpenPort } from './port.js';
import { SentCalls } from './sent-calls.js';
import type { Setup, Setups } from './setups.js';
import { Tether, type TetherOwner } from './tether.js';

/** What a remote needs of its pool. */
export interface RemoteOwner {
  readonly _core: Core;
  readonly _openPort: OpenPort;
  readonly _idleTimeout: number;
  readonly _setups: Setups;
  /** Every call to the worker has been accounted for. Without an error, it was no longer needed. */
  _onLost(number: number, error?: Error): void;
}

/** How long a worker that is past use has to return the buffers that were on their way to it. */
const LAST_RETURNS = 1000;

/** One worker, as its pool sees it. */
export class Remote implements Callee, TetherOwner {
  readonly _core: Core;
  readonly _attempts: Attempts;
  readonly _sent = new SentCalls();
  readonly _outbox: Outbox;
  _isReady = false;
  private readonly _tether: Tether;
  private _journal: Journal | undefined;
  /** The set-ups that it has yet to answer, each with whoever waits for it. */
  private readonly _setups: [Setup, Deferred?][] = [];
  /** Why it is to be ended, once it has returned every buffer. */
  private _fault: Error | undefined;
  private _lastReturns: ReturnType<typeof setTimeout> | undefined;
  private _isClosed = false;
  /** The call under way, if it is being traced. */
  private _traced: [call: number, title: string, start: number] | undefined;

  /** Starts the worker, or throws. */
  constructor(
    private readonly _owner: RemoteOwner,
    readonly _number: number,
  ) {
    this._core = _owner._core;
    this._attempts = this._core._attempts;
    this._tether = new Tether(this, _owner._openPort, _owner._idleTimeout);
    this._outbox = new Outbox(this._tether._port, this._sent);
  }

  _onMessage(message: FromWorker): void {
    this._core._loop._workAfter(() => {
      this._receive(message);
      if (this._fault && !this._sent.size) this._retire(this._fault);
    });
    if (!this._isClosed && !this._sent.size && !this._setups.length) this._tether._letGo();
  }

  _onFault(message: string, options?: ErrorOptions): void {
    this._core._loop._workAfter(() => this._retire(new Error(message, options)));
  }

  _onUnused(): void {
    this._core._loop._workAfter(() => this._retire());
  }

  /** Posts the calls in the outbox, and returns whether any stayed behind. */
  _flush(): boolean {
    const hasLeftovers = this._outbox._flush(engine.is_watched(this._core._handle, this._number));
    if (this._sent.size) this._tether._hold(this);
    return hasLeftovers;
  }

  _cancel(call: Call): void {
    if (call._isStranded) this._sent._take(call._number)?._putBack();
    else this._outbox._cancel(call);
  }

  /** `done` is rejected if it fails there, and else resolved when the worker has run it or is gone. */
  _setUp(setup: Setup, done?: Deferred): void {
    this._setups.push([setup, done]);
    this._tether._hold(this);
    engine.set_up_worker(this._core._handle, this._number, performance.now());
    this._tether._port._post([TAG, Kind.SetUp, setup._name, setup._arguments]);
  }

  /**
   * The worker is stuck in a call. The first time, its journal is opened; when that falls silent
   * too, the calls that it does not mention are taken back.
   */
  _onStall(): void {
    const journal = this._journal;
    if (journal?._isInCall()) {
      // It will have lapsed by itself, unless the journal was held up. Either way it now says so.
      this._tether._port._post([TAG, Kind.Lapse, this._outbox._epoch]);
      return this._takeBack(NO_CALL, false);
    }
    if (!journal || journal._isOpen()) return;
    journal._open((started, ended, value) => {
      engine.worker_heard(this._core._handle, this._number);
      this._sent._markStarted(started);
      this._core._loop._workAfter(() => ended && this._sent._settle(ended, value));
    });
  }

  /** Without an error, it has no calls. */
  _retire(error?: Error): void {
    if (this._isClosed) return;
    if (error && !this._fault) this._blameSetup(error);
    this._close();
    this._outbox._putBack();
    if (error) this._sent._failAll(error);
    this._owner._onLost(this._number, error);
  }

  _close(): void {
    this._isClosed = true;
    clearTimeout(this._lastReturns);
    this._setJournal();
    this._tether._close();
    for (const [, done] of this._setups.splice(0)) done?._resolve(undefined);
  }

  private _receive(message: FromWorker): void {
    switch (message[1]) {
      case Kind.Report:
        return this._onReport(message);
      case Kind.Yield:
        return this._sent._yield(message[2], message[3]);
      case Kind.Journal:
        engine.worker_heard(this._core._handle, this._number);
        return this._setJournal(message[2]);
      case Kind.Dropped:
        return message[2].forEach((number) => this._sent._take(number)?._putBack());
      case Kind.Returned:
        this._sent.get(message[2])?._takeBuffers(message[3], message[4]);
        return this._sent._take(message[2])?._putBack();
      case Kind.Lapsed:
        this._outbox._epoch++;
        return this._takeBack(message[2], true);
      case Kind.Ready:
        return this._onReady();
      case Kind.IsSetUp:
        return this._onSetUp();
      case Kind.Fatal:
        return this._onFatal(message);
    }
  }

  private _onReady(): void {
    if (this._isReady) return;
    this._isReady = true;
    for (const setup of this._owner._setups._current()) this._setUp(setup);
    if (!this._setups.length) engine.worker_ready(this._core._handle, this._number);
  }

  private _onReport([, , outcomes, starting, elapsed, written]: Report): void {
    const handle = this._core._handle;
    const now = performance.now();
    for (let index = 0; index < outcomes.length; index += 2) {
      this._sent._settle(outcomes[index] as number, outcomes[index + 1]);
    }
    const at = engine.worker_reported(
      handle,
      this._number,
      outcomes.length / 2,
      elapsed,
      written,
      now,
    );
    const started = starting && this._sent.get(starting);
    if (this._core._track) this._trace(at, started || undefined);
    if (!started || started._abandoned) return;
    engine.restart_timeout(handle, started._id, at);
    started._announce();
  }

  /** Draws the worker's track by its own clock, so that a busy page does not stretch its calls. */
  private _trace(at: number, started: Call | undefined): void {
    if (this._traced && !this._sent.has(this._traced[0])) {
      const [, title, start] = this._traced;
      const span = { start, end: Math.max(start, at) };
      this._core._track?._draw(title, span, 'secondary', {}, this._number);
      this._traced = undefined;
    }
    if (!started) return;
    const handler = typeof started._handler === 'string' ? started._handler : 'task';
    this._traced = [started._number, titleOf(started._task) ?? handler, Math.max(0, at)];
  }

  private _onSetUp(): void {
    this._setups.shift()?.[1]?._resolve(undefined);
    if (!this._setups.length) engine.worker_ready(this._core._handle, this._number);
  }

  /** Fails the set-up that the worker was running, and says whether there was one. */
  private _blameSetup(error: unknown): boolean {
    const [setup, done] = (!this._sent.size && this._setups.shift()) || [];
    // Whoever asked for it is told, so the worker's replacement goes without it.
    if (setup && done) this._owner._setups._remove([setup]);
    done?._reject(error);
    return !!setup;
  }

  private _onFatal([, , message, running, uncaught]: Fatal): void {
    const cause = uncaught ? unpack(uncaught) : undefined;
    const error = new Error(message, uncaught ? { cause } : undefined);
    if (running === undefined) return this._retire(error);
    const isBlamed = this._blameSetup(cause ?? error);
    this._takeBack(running, true);
    engine.take_back(this._core._handle, this._number, false);
    const hit = this._sent._take(running);
    // An error that fails no task would go unseen. One at the start fails those that wait.
    if (uncaught && this._isReady && !isBlamed && (hit?._abandoned ?? true)) report(cause);
    this._fault = error;
    this._lastReturns = setTimeout(() => this._onFault(message, { cause }), LAST_RETURNS);
    hit?._fail(error);
  }

  private _takeBack(running: number, knows: boolean): void {
    this._setJournal();
    engine.take_back(this._core._handle, this._number, knows);
    this._sent._takeBack(running, knows);
  }

  private _setJournal(port?: MessagePort): void {
    this._journal?._close();
    this._journal = port && new Journal(port);
  }
}
