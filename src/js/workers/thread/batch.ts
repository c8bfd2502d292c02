import { isGenerator, isThenable } from '../../support/outcome.js';
import { pack } from '../errors.js';
import type { Handler } from '../protocol.js';
import { Context } from './context.js';
import { type Callable, explain, load, loaded } from './functions.js';
import { isolateArguments } from './isolate.js';
import type { Port } from './port.js';
import { Reporter } from './reporter.js';
import { runSteps } from './steps.js';

/**
 * A batch is meant to take 1 ms. Past this, its other calls are better off back in the queue.
 * The pool counts on none starting later, when it takes them back from a worker that is stuck.
 */
const BATCH_TIME_LIMIT = 2;

/** The calls of one message, run in order. */
export class Batch {
  private _position = 0;
  private _context: Context | undefined;
  private readonly _reporter: Reporter;

  constructor(
    port: Port,
    private readonly _handlers: object,
    /** The number of calls, until some are handed back. */
    private _end: number,
    private readonly _calls: unknown[],
  ) {
    this._reporter = new Reporter(port, _end);
  }

  async _run(): Promise<void> {
    const shared = this._end > 1;
    const calls = this._calls;
    let handler: Handler = '';
    let callable: Callable | undefined;
    let cursor = 0;
    let timer;
    do {
      if (calls[cursor] !== 0) {
        handler = calls[cursor] as Handler;
        callable = undefined;
      }
      const start = cursor + 2;
      cursor = start + (calls[start - 1] as number);
      const args = calls.slice(start, cursor);
      const context = (this._context = new Context());
      try {
        callable ??= this._find(handler) ?? (await load(handler[0]));
        let result = callable.apply(context, shared ? isolateArguments(args) : args);
        if (isGenerator(result)) result = runSteps(result, context);
        if (isThenable(result)) {
          if (shared) timer ??= setTimeout(() => this._handBack(), BATCH_TIME_LIMIT);
          result = await result;
        }
        this._reporter._add(false, result);
      } catch (error) {
        this._reporter._add(true, pack(typeof handler === 'string' ? error : explain(error)));
      }
      this._context = undefined;
    } while (this._advance());
    if (timer) clearTimeout(timer);
    this._reporter._close(0);
  }

  _cancel(position: number): void {
    if (position === this._position) this._context?._cancel();
    this._handBack();
  }

  /** Reports for the last time, and returns the position after the call under way, or else 0. */
  _stop(): number {
    this._end = 0;
    this._reporter._close(Infinity);
    return this._context ? this._position + 1 : 0;
  }

  private _advance(): boolean {
    if (++this._position >= this._end) return false;
    // Write, then read the clock: a call starts only if its entry was written before the deadline.
    this._reporter._checkpoint();
    return this._reporter._elapsed() < BATCH_TIME_LIMIT;
  }

  /** Keeps the call under way, if there is one, and reports the rest. */
  private _handBack(): void {
    if (!this._context) return;
    this._end = this._position + 1;
    this._reporter._report(1);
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
}
