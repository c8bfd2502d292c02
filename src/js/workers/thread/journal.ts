import { SLOW_CALL } from '../../engine/generated/constants.js';
import { type Entry, Kind, NO_CALL, TAG } from '../protocol.js';
import type { JournalWriter, Port } from './port.js';

/** The pool drops a journal unread when it is given the next, so this bounds what is held meanwhile. */
const LIFETIME = 200;

/**
 * Where a worker writes what it is about to do, for a pool that finds it blocked.
 *
 * The pool takes a long silence there to mean that nothing more will start. So the worker writes, then
 * reads the clock, and goes on only if the last entry was recent.
 */
export class Journal {
  private _writer: JournalWriter | undefined;
  private _openedAt = 0;
  /** No later than the last entry. */
  private _writtenAt = 0;

  constructor(private readonly _port: Port) {}

  _isOpen(): boolean {
    return !!this._writer;
  }

  _isOld(now: number): boolean {
    return now - this._openedAt > LIFETIME;
  }

  _open(now: number): void {
    const { port1, port2 } = this._port._createChannel();
    this._port._post([TAG, Kind.Journal, port2], [port2]);
    this._writer = port1;
    this._openedAt = this._writtenAt = now;
  }

  /** Returns false if it was too late. `now` has been read just before. */
  _write(entry: Entry, now: number): boolean {
    this._writer?.postMessage(entry);
    const isInTime = this._timeLeft() > 0;
    this._writtenAt = now;
    return isInTime;
  }

  _timeLeft(): number {
    return this._writtenAt + SLOW_CALL - this._port._clock.now();
  }

  /** Says that the pool is to conclude nothing from it. Returns false if that was too late. */
  _end(now: number): boolean {
    const isInTime = this._write([NO_CALL], now);
    this._drop();
    return isInTime;
  }

  _drop(): void {
    this._writer?.close();
    this._writer = undefined;
  }
}
