import { cloneError, pack } from '../errors.js';
import { type Entry, type FromWorker, Kind, TAG } from '../protocol.js';
import { isolate, isPrimitive } from './isolate.js';
import type { JournalWriter, Port } from './port.js';
import { transfers } from './transfer.js';

/**
 * Tells the pool how the calls of a batch end.
 *
 * Any call may block the worker for good, so the pool must be able to learn of each outcome before
 * the next call starts. Receiving is the costly half of a message, so a shared batch writes to a
 * journal: a port that the pool reads only if the batch is late. One report then repeats it all.
 */
export class Reporter {
  private readonly _start: number;
  /** The position of the first call that has not been in a report. */
  private _first = 0;
  private _outcomes: unknown[] = [];
  /** Those of the last outcome. */
  private _buffers: Transferable[] | undefined;
  private readonly _journal: JournalWriter | undefined;
  private _closed = false;

  constructor(
    private readonly _port: Port,
    calls: number,
  ) {
    const channel = calls > 1 ? _port._createChannel() : undefined;
    this._start = _port._clock.now();
    if (!channel) return;
    _port._post([TAG, Kind.Journal, channel.port2], [channel.port2]);
    this._journal = channel.port1;
    this._write([]);
  }

  _elapsed(): number {
    return this._port._clock.now() - this._start;
  }

  _add(failed: boolean, value: unknown): void {
    this._outcomes.push(failed, value);
    this._buffers = transfers.get(value as object);
    // The handler may return the same object again, with other buffers in it.
    if (this._buffers) transfers.delete(value as object);
  }

  /** Makes the last outcome known, and that the next call may start. */
  _checkpoint(): void {
    const outcomes = this._outcomes;
    const last = outcomes.length - 1;
    // Buffers can be moved only once.
    if (!this._buffers) {
      try {
        const value = (outcomes[last] = isolate(outcomes[last]));
        return this._write(isPrimitive(value) ? value : [outcomes[last - 1] as boolean, value]);
      } catch (cause) {
        this._failLast(cause);
      }
    }
    this._report(Infinity);
    this._write([]);
  }

  /** Sends the outcomes so far. The worker will start none but the next `kept` calls. */
  _report(kept: number): void {
    if (this._closed) return;
    const message: FromWorker = [
      TAG,
      Kind.Report,
      this._first,
      this._outcomes,
      kept,
      this._elapsed(),
    ];
    try {
      this._port._post(message, this._buffers);
    } catch (cause) {
      // The others have been cloned once already.
      this._failLast(cause);
      this._port._post(message);
    }
    this._first += this._outcomes.length / 2;
    this._outcomes = [];
    this._buffers = undefined;
  }

  /** Sends a last report. */
  _close(kept: number): void {
    this._report(kept);
    this._journal?.close();
    this._closed = true;
  }

  private _write(entry: Entry): void {
    this._journal?.postMessage(entry);
  }

  private _failLast(cause: unknown): void {
    const error = cloneError(
      'the result could not be cloned or transferred from the worker',
      cause,
    );
    this._outcomes.splice(-2, 2, true, pack(error));
  }
}
