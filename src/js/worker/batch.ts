import { isGenerator, isThenable } from '../task/outcome.js';
import { cloneError, pack } from '../workers/errors.js';
import { type FromWorker, type Handler, Kind, TAG } from '../workers/protocol.js';
import { Context } from './context.js';
import { type Callable, explain, load, loaded } from './functions.js';
import { isolate } from './isolate.js';
import { runSteps } from './steps.js';
import { transfers } from './transfer.js';

/** A batch is meant to take 1 ms. Past this, its other calls are better off back in the queue. */
const PATIENCE = 2;

export function post(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

/** The calls of one message, run in order. */
export class Batch {
  private _position = 0;
  /** Calls from here on have been handed back. */
  private _end: number;
  private _context: Context | undefined;
  private _outcomes: unknown[] = [];
  private _buffers: Transferable[] = [];
  private readonly _start = performance.now();
  private _stopped = false;

  constructor(
    private readonly _handlers: object,
    private readonly _calls: unknown[],
  ) {
    this._end = _calls.length / 2;
  }

  async _run(): Promise<void> {
    const shared = this._end > 1;
    let timer;
    do {
      const handler = this._calls[2 * this._position] as Handler;
      const args = this._calls[2 * this._position + 1] as unknown[];
      const context = (this._context = new Context());
      try {
        let callable = this._find(handler);
        callable ??= await load(handler[0]);
        let result = callable.apply(context, shared ? isolate(args) : args);
        if (isGenerator(result)) result = runSteps(result, context);
        if (isThenable(result)) {
          if (shared) timer ??= setTimeout(() => this._handBack(), PATIENCE);
          result = await result;
        }
        this._succeed(result, shared);
      } catch (error) {
        this._outcomes.push(true, pack(typeof handler === 'string' ? error : explain(error)));
      }
      this._context = undefined;
    } while (++this._position < this._end && performance.now() - this._start < PATIENCE);
    clearTimeout(timer);
    this._report(0);
  }

  _cancel(position: number): void {
    if (position === this._position) this._context?._cancel();
    this._handBack();
  }

  /** Reports for the last time, and returns how many calls are under way. */
  _stop(): number {
    if (this._outcomes.length) this._report(Infinity);
    this._end = 0;
    this._stopped = true;
    return this._context ? 1 : 0;
  }

  /** Keeps the call under way, if there is one, and reports the rest. */
  private _handBack(): void {
    if (!this._context) return;
    this._end = this._position + 1;
    this._report(1);
  }

  private _find(handler: Handler): Callable | undefined {
    if (typeof handler !== 'string') return loaded.get(handler[0]);
    const callable = (this._handlers as Record<string, unknown>)[handler];
    if (typeof callable === 'function' && callable !== Object.prototype[handler as 'valueOf']) {
      return callable as Callable;
    }
    const names = Object.keys(this._handlers).join(', ') || 'none';
    throw new RangeError(`unknown handler "${handler}"; this worker exposes ${names}`);
  }

  private _succeed(result: unknown, shared: boolean): void {
    let buffers = transfers.get(result as object);
    // The handler may return the same object again, with other buffers in it.
    if (buffers) transfers.delete(result as object);
    try {
      if (shared && buffers)
        [result, buffers] = structuredClone([result, buffers], { transfer: buffers });
      else if (shared) result = isolate(result);
    } catch (cause) {
      throw unsendable(cause);
    }
    if (buffers) this._buffers = this._buffers.concat(buffers);
    this._outcomes.push(false, result);
  }

  private _report(kept: number): void {
    if (this._stopped) return;
    const elapsed = performance.now() - this._start;
    try {
      post([TAG, Kind.Report, this._outcomes.splice(0), elapsed, kept], this._buffers.splice(0));
    } catch (cause) {
      // The results of a shared batch have been cloned once already, so this call was alone.
      post([TAG, Kind.Report, [true, pack(unsendable(cause))], elapsed, kept]);
    }
  }
}

function unsendable(cause: unknown): Error {
  return cloneError('the result could not be cloned or transferred from the worker', cause);
}
