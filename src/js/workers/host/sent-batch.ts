import { report } from '../../support/report.js';
import { unpack } from '../errors.js';
import type { Entry } from '../protocol.js';
import type { Call } from './call.js';

/** The calls that a worker has been sent. Word of one may come twice, and counts once. */
export class SentBatch {
  _journal: MessagePort | undefined;
  /** How many calls the worker may have started, by the entries read so far. */
  _started = 0;

  /** A call leaves its position when it is accounted for. */
  constructor(readonly _calls: (Call | undefined)[]) {}

  _settle(position: number, failed: unknown, value: unknown): void {
    const call = this._calls[position];
    // That would mean that a silent journal had not been read to its end.
    if (position >= this._calls.length)
      report(new Error('a worker ran a call that was taken back'));
    if (!call) return;
    this._calls[position] = undefined;
    call._end(!!failed, failed ? unpack(value) : value);
  }

  _read(entry: Entry): void {
    const position = this._started++ - 1;
    if (!Array.isArray(entry)) this._settle(position, false, entry);
    else if (entry.length) this._settle(position, ...entry);
  }

  /** Takes out the calls from `position` on. The journal has nothing more to say then. */
  _takeFrom(position: number): Call[] {
    this._closeJournal();
    return this._calls.splice(position).filter((call) => !!call);
  }

  _closeJournal(): void {
    const journal = this._journal;
    if (!journal) return;
    this._journal = undefined;
    journal.onmessage = journal.onmessageerror = null;
    // Freeing its entries takes a while, and the worker should have its next batch first.
    queueMicrotask(() => journal.close());
  }
}
