import { type Entry, NO_CALL } from '../protocol.js';

/** The pool's end of a worker's journal. It is read only if the worker falls silent. */
export class Journal {
  /** The call that the worker may have started last, by the entries read so far. */
  private _last = NO_CALL;

  constructor(private readonly _port: MessagePort) {}

  _isOpen(): boolean {
    return !!this._port.onmessage;
  }

  /** Whether what has been read ends with the start of a call. */
  _isInCall(): boolean {
    return this._last !== NO_CALL;
  }

  /**
   * Calls back for each entry, with the call that may now have started. The entry may also tell how the
   * call before that ended: its number, negated if it failed, and its outcome.
   */
  _open(onEntry: (started: number, ended?: number, value?: unknown) => void): void {
    this._port.onmessage = ({ data }: MessageEvent<Entry>) => {
      const entry = Array.isArray(data) ? data : ([false, data] as const);
      if (entry.length === 1) return onEntry((this._last = entry[0]));
      const ended = this._last++;
      onEntry(this._last, entry[0] ? -ended : ended, entry[1]);
    };
    // Only an outcome can be unreadable, and the next call has started all the same.
    this._port.onmessageerror = () => onEntry(++this._last);
  }

  _close(): void {
    const port = this._port;
    port.onmessage = port.onmessageerror = null;
    // Freeing its entries takes a while, and the worker should have its next calls first.
    queueMicrotask(() => port.close());
  }
}
