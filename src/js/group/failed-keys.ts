import { draftRetry } from '../core/draft.js';
import { askWhen } from '../core/when.js';
import type { Handle } from '../engine/create.js';
import * as engine from '../engine/generated/engine.js';
import type { RetryOptions } from '../task/own-options.js';
import type { Key } from './job.js';

interface Failure {
  /** The engine's number for the key. */
  readonly _number: number;
  /** How many there have been in a row. */
  readonly _count: number;
}

/** The keys that have failed, in the view or not: one that flickers at its edge backs off too. */
export class FailedKeys {
  private readonly _failures = new Map<Key, Failure>();
  /** Sweeping when the keys have doubled costs O(1) a key. */
  private _sweepAt = 0;

  constructor(
    private readonly _handle: Handle,
    private readonly _options: Omit<RetryOptions, 'attempts'> = {},
  ) {
    draftRetry(_handle, { minDelay: 500, jitter: 'none', ..._options, attempts: Infinity });
    engine.use_draft_for_failures(_handle);
  }

  _isResting(key: Key): boolean {
    const failure = this._failures.get(key);
    return !!failure && engine.is_resting(this._handle, failure._number, performance.now());
  }

  _note(key: Key, error: unknown): void {
    if (this._failures.size >= this._sweepAt) this._sweep();
    const last = this._failures.get(key);
    const number = engine.note_failure(this._handle, last?._number);
    const failure = { _number: number, _count: (last?._count ?? 0) + 1 };
    this._failures.set(key, failure);
    askWhen(this._options.when, error, failure._count, (wait) => {
      if (this._failures.get(key) !== failure) return;
      engine.back_off_key(this._handle, number, wait, performance.now());
    });
  }

  _forget(key: Key): void {
    const failure = this._failures.get(key);
    if (!failure) return;
    this._failures.delete(key);
    engine.forget_failure(this._handle, failure._number);
  }

  _clear(): void {
    for (const key of this._failures.keys()) this._forget(key);
  }

  private _sweep(): void {
    const now = performance.now();
    for (const [key, { _number: number }] of this._failures) {
      if (engine.has_lapsed(this._handle, number, now)) this._forget(key);
    }
    this._sweepAt = 2 * this._failures.size + 64;
  }
}
