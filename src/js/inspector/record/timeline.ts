import type { TaskStatus } from '../../index.js';
import type { Reason } from './counts.js';
import type { Source } from './source.js';

/** Enough for eight attempts. Earlier spans are dropped, and still count in the totals. */
const MOST_SPANS = 16;

export interface Span {
  /** `'failed'`: an attempt that ran and failed. `'retry'`: the wait that follows one. */
  _phase: 'waiting' | 'running' | 'failed' | 'retry';
  readonly _start: number;
  /** `Infinity` while it lasts. */
  _end: number;
}

/** The life of one task. It does not hold the task. */
export class Timeline {
  readonly _spans: Span[];
  _current: Span;
  _outcome: TaskStatus | undefined = undefined;
  /** What it waited for at the last sample. */
  _reason: Reason | undefined = undefined;
  _retries = 0;
  private _waited = 0;
  private _ran = 0;

  constructor(
    public _source: Source,
    readonly _name: string,
    readonly _start: number,
    /** Its enrolment went unrecorded, so it is older than it looks. */
    readonly _isPartial: boolean,
  ) {
    this._current = { _phase: 'waiting', _start: _start, _end: Infinity };
    this._spans = [this._current];
  }

  _isRunning(): boolean {
    return this._current._phase === 'running';
  }

  _run(now: number): void {
    if (!this._isRunning()) this._enter('running', now);
  }

  _retry(now: number): void {
    if (!this._isRunning()) return;
    this._retries++;
    const attempt = this._current;
    this._enter('retry', now);
    attempt._phase = 'failed';
  }

  _settle(outcome: TaskStatus, now: number): void {
    this._outcome = outcome;
    this._close(now);
    if (outcome === 'error' && this._isRunning()) this._current._phase = 'failed';
  }

  _totals(now: number): [waited: number, ran: number] {
    const open = this._outcome ? 0 : now - this._current._start;
    return this._isRunning() ? [this._waited, this._ran + open] : [this._waited + open, this._ran];
  }

  private _enter(phase: Span['_phase'], now: number): void {
    this._close(now);
    this._reason = undefined;
    this._current = { _phase: phase, _start: now, _end: Infinity };
    if (this._spans.push(this._current) > MOST_SPANS) this._spans.shift();
  }

  private _close(now: number): void {
    this._current._end = now;
    if (this._isRunning()) this._ran += now - this._current._start;
    else this._waited += now - this._current._start;
  }
}
