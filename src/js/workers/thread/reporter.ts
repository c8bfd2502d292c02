import { cloneError, pack } from '../errors.js';
import { type Entry, Kind, NO_CALL, type Report, TAG } from '../protocol.js';
import { isolate, isPrimitive } from './isolate.js';
import type { Port } from './port.js';
import { takeTransfer } from './transfer.js';

/** Cheap calls share a report for this long: enough to hide the cost of a message. */
const INTERVAL = 1;

/**
 * Tells the pool how calls end.
 *
 * Any call may block the worker for good, so the pool must be able to learn of each outcome before
 * the next call starts. Receiving is the costly half of a message, so cheap outcomes go to the
 * journal, which the pool reads only if the worker falls silent. One report then repeats them all.
 */
export class Reporter {
  private _outcomes: unknown[] = [];
  /** Those of the last outcome. */
  private _buffers: Transferable[] | undefined;
  /** When the work that has not been in a report began. */
  _since = 0;

  constructor(private readonly _port: Port) {}

  _add(call: number, failed: boolean, value: unknown): void {
    this._outcomes.push(failed ? -call : call, value);
    this._buffers = takeTransfer(value);
  }

  /** What to write before the call `next`. An outcome that is not in it has been reported. */
  _entryFor(next: number, now: number): Entry {
    const outcomes = this._outcomes;
    const last = outcomes.length - 1;
    const call = outcomes[last - 1] as number;
    // Buffers can be moved only once.
    if (last > 0 && Math.abs(call) + 1 === next && !this._buffers && now - this._since < INTERVAL) {
      try {
        const value = (outcomes[last] = isolate(outcomes[last]));
        return call > 0 && isPrimitive(value) && value !== undefined ? value : [call < 0, value];
      } catch (cause) {
        this._failLast(cause);
      }
    }
    this._flush(now);
    return [next];
  }

  /** Sends the outcomes so far, and the number of a call that the pool is to time from now. */
  _flush(now: number, starting = NO_CALL): void {
    if (!this._outcomes.length && !starting) return;
    const message: Report = [TAG, Kind.Report, this._outcomes, starting, now - this._since, now];
    try {
      this._port._post(message, this._buffers);
    } catch (cause) {
      // The others have been cloned once already.
      this._failLast(cause);
      this._port._post(message);
    }
    this._outcomes = [];
    this._buffers = undefined;
    this._since = now;
  }

  _sendYield(call: number, value: unknown): void {
    try {
      this._port._post([TAG, Kind.Yield, call, value], takeTransfer(value));
    } catch (cause) {
      throw unsendable('a yielded value', cause);
    }
  }

  private _failLast(cause: unknown): void {
    const call = Math.abs(this._outcomes.at(-2) as number);
    this._outcomes.splice(-2, 2, -call, pack(unsendable('the result', cause)));
  }
}

function unsendable(what: string, cause: unknown): Error {
  return cloneError(`${what} could not be cloned or transferred from the worker`, cause);
}
