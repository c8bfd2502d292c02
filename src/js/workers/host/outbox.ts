import { Kind, NO_CALL, type Run, TAG } from '../protocol.js';
import type { Call } from './call.js';
import { continues, encode, unsendable } from './outgoing.js';
import type { Port } from './port.js';
import type { SentCalls } from './sent-calls.js';

/** By number, the calls that were cancelled, or could not be posted. */
type Unsent = Map<number, [Call, Error?]>;

/** What has yet to be posted to one worker. */
export class Outbox {
  _calls: Call[] = [];
  /** How often the worker has said that it has lapsed. */
  _epoch = 0;
  private _cancelled: number[] = [];
  private _lastNumber = NO_CALL;

  constructor(
    private readonly _port: Port,
    private readonly _sent: SentCalls,
  ) {}

  _add(call: Call): void {
    call._number = ++this._lastNumber;
    this._calls.push(call);
  }

  _cancel({ _number: number }: Call): void {
    if (this._sent.has(number)) this._cancelled.push(number);
  }

  _flushCancelled(): void {
    if (this._cancelled.length) this._port._post([TAG, Kind.Cancel, this._cancelled.splice(0)]);
  }

  /** Returns whether any call stayed behind. */
  _flush(isWatched: boolean): boolean {
    const calls = this._calls;
    this._calls = [];
    const unsent: Unsent = new Map();
    const batches: Call[][] = [];
    let batch: Call[] = [];
    // Sorted first, because posting runs the getters of arguments, which may cancel more.
    for (let index = 0, last; index < calls.length; index++) {
      const call = calls[index] as Call;
      if (call._abandoned) unsent.set(call._number, [call]);
      else if (last && continues(call, last)) batch.push((last = call));
      else batches.push((batch = [(last = call)]));
    }
    for (const batch of batches) this._post(batch, isWatched, unsent);
    for (const [call, error] of unsent.values()) {
      if (error) call._fail(error);
      else call._putBack();
    }
    return unsent.size > 0;
  }

  _putBack(): void {
    for (const call of this._calls.splice(0)) call._putBack();
  }

  private _post(batch: Call[], isWatched: boolean, unsent: Unsent): void {
    const first = batch[0] as Call;
    // The worker would take a call that it never got to have started.
    for (let gone; (gone = unsent.get(first._follows));) first._follows = gone[0]._follows;
    const message: Run = [
      TAG,
      Kind.Run,
      first._number,
      encode(batch),
      first._follows,
      this._epoch,
      isWatched,
    ];
    if (first._transfer) message.push(first._transfer);
    try {
      this._port._post(message, first._transfer);
      for (const call of batch) this._sent.set(call._number, call);
    } catch (cause) {
      if (batch.length === 1) unsent.set(first._number, [first, unsendable(first._handler, cause)]);
      else for (const call of batch) this._post([call], isWatched, unsent);
    }
  }
}
