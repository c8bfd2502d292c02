import type { Core } from '../core/core.js';
import { freezeListeners } from '../engine/freezing.js';
import * as engine from '../engine/generated/engine.js';
import * as is from '../support/validate.js';
import { LockRequests } from './lock-requests.js';

/** Each slot is a lock request, and browsers handle thousands of those slowly. */
const MAX_SHARED_SLOTS = 1024;

/**
 * Leases slots for the engine from the Web Locks API: slot n of a name is one lock. The browser
 * frees the locks of a tab that closes, and serves those who wait in turn.
 */
export class SharedSlots {
  /** Why this page can have no lock. */
  _denial: Error | undefined;
  private readonly _locks: LockRequests;

  constructor(
    private readonly _core: Core,
    name: string,
  ) {
    if (!globalThis.navigator?.locks) {
      throw new TypeError('shared needs the Web Locks API, which only secure (https) pages have');
    }
    const { _handle: handle, _loop: loop } = _core;
    engine.share_slots(handle);
    this._locks = new LockRequests(name, {
      _onGrant() {
        engine.add_lease(handle);
        loop._work();
      },
      _onDenial: (cause) => {
        const problem =
          'this page is denied Web Locks, as a sandboxed frame is without allow-same-origin';
        this._denial = new Error(`slots cannot be shared: ${problem}`, { cause });
        engine.deny_leases(handle);
        loop._work();
      },
    });
  }

  /** Throws if there cannot be that many. */
  _resize(concurrency: unknown): void {
    this._locks._slots = is.countUpTo(MAX_SHARED_SLOTS)(
      concurrency,
      'the concurrency of a shared pool',
    );
  }

  readonly _reconcile = (): void => {
    const handle = this._core._handle;
    this._locks._release(engine.take_spent_leases(handle));
    this._locks._want(engine.leases_wanted(handle));
    if (engine.has_line(handle)) freezeListeners.add(this._reconcile);
    else freezeListeners.delete(this._reconcile);
  };
}
