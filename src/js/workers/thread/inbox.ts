import { type Handler, Kind, NO_CALL, type Run, TAG, WANTS_BITS } from '../protocol.js';
import type { Port } from './port.js';

/** A call that has yet to start. */
export interface Waiting {
  readonly _number: number;
  readonly _handler: Handler;
  readonly _arguments: unknown[];
  /** A set of `Wants`. */
  readonly _wants: number;
  readonly _isWatched: boolean;
  readonly _transfer: Transferable[] | undefined;
  /** Others came in its message, and may have the same objects. */
  readonly _isShared: boolean;
}

/** The calls that wait in a worker, in the order that the pool has given them. */
export class Inbox {
  _calls: Waiting[] = [];
  _epoch = 0;

  constructor(private readonly _port: Port) {}

  _add(message: Run): void {
    const [, , , , follows, epoch] = message;
    const added = decode(message);
    const calls = this._calls;
    if (epoch < this._epoch) return added.forEach((call) => this._return(call));
    if (follows === NO_CALL) calls.push(...added);
    // If the call that they follow has started, they go first.
    else calls.splice(calls.findIndex((call) => call._number === follows) + 1, 0, ...added);
  }

  _drop(numbers: number[]): void {
    const cancelled = new Set(numbers);
    const dropped = this._calls
      .map((call) => call._number)
      .filter((number) => cancelled.has(number));
    if (!dropped.length) return;
    this._calls = this._calls.filter((call) => !cancelled.has(call._number));
    this._port._post([TAG, Kind.Dropped, dropped]);
  }

  /** Gives up the calls that wait, and those that are on their way. With `forGood`, all later ones too. */
  _lapse(forGood = false): void {
    this._epoch = forGood ? Infinity : this._epoch + 1;
    for (const call of this._calls.splice(0)) this._return(call);
  }

  /** The pool still has the arguments of a call, unless they were moved. */
  private _return({ _number: number, _arguments: args, _transfer: transfer }: Waiting): void {
    if (transfer) this._port._post([TAG, Kind.Returned, number, args, transfer], transfer);
  }
}

function decode(message: Run): Waiting[] {
  const [, , first, encoded, , , isWatched, transfer] = message;
  const calls: Waiting[] = [];
  let handler: Handler = '';
  for (let cursor = 0; cursor < encoded.length;) {
    if (encoded[cursor] !== 0) handler = encoded[cursor] as Handler;
    const shape = encoded[cursor + 1] as number;
    const start = cursor + 2;
    cursor = start + (shape >> WANTS_BITS);
    calls.push({
      _number: first + calls.length,
      _handler: handler,
      _arguments: encoded.slice(start, cursor),
      _wants: shape & ((1 << WANTS_BITS) - 1),
      _isWatched: isWatched,
      _transfer: transfer,
      _isShared: start > 2 || cursor < encoded.length,
    });
  }
  return calls;
}
