import type { Core } from '../core/core.js';
import * as engine from '../engine/generated/engine.js';
import { report } from '../support/report.js';
import * as is from '../support/validate.js';

/** Each slot is a lock request, and browsers handle thousands of those slowly. */
const MAX_SHARED_SLOTS = 1024;

/**
 * Leases slots for the engine from the Web Locks API: slot n of a name is one lock. The browser
 * frees the locks of a tab that closes, and serves those who wait in turn.
 */
export class SharedSlots {
  /** What withdraws the request for each slot that has been asked for. */
  private readonly _requested = new Map<number, AbortController>();
  /** What gives up each slot that is held. Which task uses which does not matter. */
  private readonly _held = new Map<number, () => void>();
  private _slots = 0;

  constructor(
    private readonly _core: Core,
    private readonly _name: string,
  ) {
    if (!globalThis.navigator?.locks) {
      throw new TypeError('shared needs the Web Locks API, which only secure (https) pages have');
    }
    engine.share_slots(_core._handle);
  }

  /** Throws if there cannot be that many. */
  _resize(concurrency: number): void {
    this._slots = is.countUpTo(MAX_SHARED_SLOTS)(concurrency, 'concurrency');
  }

  _reconcile(): void {
    const handle = this._core._handle;
    let spent = engine.take_spent_leases(handle);
    for (const [slot, release] of this._held) {
      if (spent-- === 0) break;
      this._held.delete(slot);
      release();
    }
    const wanted = engine.wants_lease(handle) ? this._slots : 0;
    for (const [slot, request] of this._requested) {
      if (slot < wanted) continue;
      this._requested.delete(slot);
      request.abort();
    }
    // Any slot may be the next to come free, so wait for them all.
    for (let slot = 0; slot < wanted; slot++) {
      if (!this._held.has(slot) && !this._requested.has(slot)) this._request(slot);
    }
  }

  private _request(slot: number): void {
    const request = new AbortController();
    const { signal } = request;
    this._requested.set(slot, request);
    const hold = (release: () => void) => {
      if (signal.aborted) return release();
      this._requested.delete(slot);
      this._held.set(slot, release);
      engine.add_lease(this._core._handle);
      this._core._loop._work();
    };
    navigator.locks
      .request(`framelane:${slot}:${this._name}`, { signal }, () => new Promise<void>(hold))
      .catch((error: unknown) => {
        if (signal.aborted) return;
        // Locks are denied to this page, so its tasks could only wait for ever.
        report(error);
        this._core._terminate();
      });
  }
}
