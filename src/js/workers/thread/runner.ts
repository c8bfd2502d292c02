import { isGenerator, isThenable } from '../../support/outcome.js';
import { describe, pack } from '../errors.js';
import { type Handler, Kind, NO_CALL, type Run, TAG, Wants } from '../protocol.js';
import { Context } from './context.js';
import { explain, type Handlers } from './handlers.js';
import { Inbox, type Waiting } from './inbox.js';
import { isolateArguments } from './isolate.js';
import { Journal } from './journal.js';
import type { Port } from './port.js';
import { Reporter } from './reporter.js';
import { runSteps } from './steps.js';

/** How long a worker runs calls before it looks for cancellations, and for more urgent ones. */
const READ_INTERVAL = 2;

/** Runs the calls of a worker, one at a time. */
export class Runner {
  private readonly _inbox: Inbox;
  private readonly _journal: Journal;
  private readonly _reporter: Reporter;
  private readonly _setups: [name: string, args: unknown[]][] = [];
  private _running = NO_CALL;
  private _context: Context | undefined;
  private _isWorking = false;
  private _hasFailed = false;
  /** Lapses in time if the call under way awaits for long. */
  private _timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly _port: Port,
    private readonly _handlers: Handlers,
  ) {
    this._inbox = new Inbox(_port);
    this._journal = new Journal(_port);
    this._reporter = new Reporter(_port);
  }

  _add(message: Run): void {
    this._inbox._add(message);
    this._wake();
  }

  _setUp(name: string, args: unknown[]): void {
    this._setups.push([name, args]);
    this._wake();
  }

  _cancel(calls: number[]): void {
    this._inbox._drop(calls);
    if (calls.includes(this._running)) this._context?._cancel();
  }

  _endEpoch(epoch: number): void {
    if (epoch === this._inbox._epoch) this._lapse();
  }

  /** The pool ends the worker when it hears this. With `hitsAll`, it cannot tell which calls are sound. */
  _fail(message: string, uncaught?: unknown, hitsAll = false): void {
    if (this._hasFailed) return;
    this._hasFailed = true;
    this._giveUpWaiting();
    this._port._post([TAG, Kind.Fatal, message, hitsAll ? undefined : this._running, uncaught]);
  }

  _onUncaught(error: unknown): void {
    this._fail(`uncaught error in the worker: ${describe(error)}`, pack(error));
  }

  private _wake(): void {
    if (this._isWorking || this._hasFailed) return;
    this._isWorking = true;
    this._work().catch((error) => this._onUncaught(error));
  }

  private async _work(): Promise<void> {
    const { _port: port, _reporter: reporter, _journal: journal } = this;
    let now = (reporter._since = port._clock.now());
    let readAt = now;
    // More may have been sent during the last call. Ending the journal first would cost a new one.
    let hasRead = false;
    while (!this._hasFailed) {
      const call = this._inbox._calls[0];
      const isReadDue = call ? now - readAt >= READ_INTERVAL : journal._isOpen() && !hasRead;
      // The pool sends no call behind a set-up, so it holds up none.
      if (!call && this._setups.length) {
        this._rest(now);
        await this._runSetup();
        now = reporter._since = port._clock.now();
      } else if (isReadDue) {
        reporter._flush(now);
        await port._readMessages();
        now = readAt = port._clock.now();
        hasRead = true;
      } else if (!call) {
        break;
      } else if (this._announce(call, now)) {
        const pending = this._start(call);
        if (pending) await pending;
        now = port._clock.now();
        hasRead = false;
      }
    }
    this._isWorking = false;
    if (!this._hasFailed) this._rest(now);
  }

  /** Lets the pool know that the call starts, and says whether it still may. */
  private _announce(call: Waiting, now: number): boolean {
    const { _journal: journal, _reporter: reporter } = this;
    if (journal._isOpen() && journal._isOld(now)) {
      reporter._flush(now);
      if (!journal._end(now)) return this._lapse();
      journal._open(now);
    } else if (!journal._isOpen() && call._isWatched) {
      reporter._flush(now);
      journal._open(now);
    }
    if (!journal._isOpen()) reporter._flush(now);
    else if (!journal._write(reporter._entryFor(call._number, now), now)) return this._lapse();
    if (call._wants & Wants.Start) reporter._flush(now, call._number);
    return true;
  }

  /** Returns a promise unless the call has ended. */
  private _start(call: Waiting): Promise<void> | undefined {
    const { _number: number, _handler: handler } = call;
    this._inbox._calls.shift();
    this._running = number;
    const onYield =
      call._wants & Wants.Yields
        ? (value: unknown) => this._reporter._sendYield(number, value)
        : undefined;
    try {
      const args = call._isShared ? isolateArguments(call._arguments) : call._arguments;
      const result = this._invoke(handler, args, onYield);
      if (!isThenable(result)) return void this._end(call, false, result);
      this._watchTime();
      return Promise.resolve(result).then(
        (value) => this._end(call, false, value),
        (error) => this._end(call, true, error),
      );
    } catch (error) {
      return void this._end(call, true, error);
    }
  }

  private _invoke(handler: Handler, args: unknown[], onYield?: (value: unknown) => void): unknown {
    const context = (this._context ??= new Context());
    const callable = this._handlers._find(handler);
    if (!callable)
      return this._handlers._load(handler[0]).then(() => this._invoke(handler, args, onYield));
    const result = callable.apply(context, args);
    return isGenerator(result) ? runSteps(this._port, result, context, onYield) : result;
  }

  private _end(call: Waiting, failed: boolean, value: unknown): void {
    if (this._hasFailed) return;
    this._running = NO_CALL;
    this._context = undefined;
    const isFunction = typeof call._handler !== 'string';
    this._reporter._add(
      call._number,
      failed,
      failed ? pack(isFunction ? explain(value) : value) : value,
    );
    // The journal could be read ahead of the values that it has yielded.
    if (call._wants & Wants.Yields) this._reporter._flush(this._port._clock.now());
    if (failed && isTrap(value)) this._fail('the WebAssembly of the worker has trapped');
  }

  private async _runSetup(): Promise<void> {
    const [name, args] = this._setups.shift() as [string, unknown[]];
    try {
      await this._invoke(name, args);
      if (!this._hasFailed) this._port._post([TAG, Kind.IsSetUp]);
    } catch (error) {
      this._fail(`the setup "${name}" failed in the worker: ${describe(error)}`, pack(error));
    }
    this._context = undefined;
  }

  private _watchTime(): void {
    if (!this._journal._isOpen()) return;
    this._timer ??= setTimeout(
      () => {
        this._timer = undefined;
        if (!this._context || !this._journal._isOpen()) return;
        if (this._journal._timeLeft() > 0) this._watchTime();
        else this._lapse();
      },
      Math.max(0, Math.ceil(this._journal._timeLeft())),
    );
  }

  private _rest(now: number): void {
    this._reporter._flush(now);
    if (!this._journal._isOpen()) return;
    if (this._journal._end(now)) this._port._post([TAG, Kind.Journal]);
    else this._lapse();
  }

  private _lapse(): false {
    this._giveUpWaiting();
    this._port._post([TAG, Kind.Lapsed, this._running]);
    return false;
  }

  private _giveUpWaiting(): void {
    this._reporter._flush(this._port._clock.now());
    this._journal._drop();
    this._inbox._lapse(this._hasFailed);
  }
}

/** Its memory may be in any state after that. Safari's Lockdown Mode has no WebAssembly. */
function isTrap(error: unknown): boolean {
  return 'WebAssembly' in globalThis && error instanceof WebAssembly.RuntimeError;
}
