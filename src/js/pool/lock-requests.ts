import { ignore } from '../support/deferred.js';

/** Nothing says that another tab has let a lock go, so it is looked for: soon, and then this often. */
const FIRST_LOOK = 2;
const LOOK_INTERVAL = 50;

interface LockListener {
  _onGrant(): void;
  _onDenial(cause: unknown): void;
}

/**
 * Asks for some of a row of locks. A request names one lock, though any would do. So while there are
 * fewer requests than locks, they are moved to where they will be granted.
 */
export class LockRequests {
  _slots = 0;
  /** What withdraws the request for each slot that has been asked for, oldest first. */
  private readonly _requested = new Map<number, AbortController>();
  /** What gives up each slot that is held. Which task uses which does not matter. */
  private readonly _held = new Map<number, () => void>();
  /** Where the search for a slot to ask for begins. */
  private _cursor = 0;
  private _looksSinceGrant = 0;
  private _timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly _name: string,
    private readonly _listener: LockListener,
  ) {}

  _release(count: number): void {
    for (const [slot, release] of this._held) {
      if (count-- === 0) break;
      this._held.delete(slot);
      release();
    }
  }

  /** Has that many requests open, or one for each slot that it does not hold. */
  _want(count: number): void {
    let kept = 0;
    for (const slot of this._requested.keys())
      if (slot >= this._slots || ++kept > count) this._withdraw(slot);
    const spare = count ? this._spareSlots() : [];
    for (const slot of spare.splice(0, count - this._requested.size)) this._request(slot);
    if (this._requested.size && spare.length) {
      const delay = this._looksSinceGrant ? LOOK_INTERVAL : FIRST_LOOK;
      this._timer ??= setTimeout(this._look, delay);
    } else {
      clearTimeout(this._timer);
      [this._timer, this._looksSinceGrant] = [undefined, 0];
    }
  }

  /** Those that it has neither got nor asked for. */
  private _spareSlots(): number[] {
    const spare = [];
    for (let offset = 0; offset < this._slots; offset++) {
      const slot = (this._cursor + offset) % this._slots;
      if (!this._held.has(slot) && !this._requested.has(slot)) spare.push(slot);
    }
    return spare;
  }

  private readonly _look = (): void => {
    navigator.locks.query().then(({ held = [] }) => {
      const taken = new Set(held.map(({ name }) => name));
      const spare = this._spareSlots();
      const free = spare.filter((slot) => !taken.has(this._lockOf(slot)));
      // One long task may hold the slot while others change hands. Each wait is twice the last, so
      // that a request also gets to the front of a long line.
      const looks = ++this._looksSinceGrant;
      const isMoveDue = looks > 2 && !(looks & (looks - 1));
      const targets = free.length ? free : spare.slice(0, +isMoveDue);
      for (const slot of [...this._requested.keys()].slice(0, targets.length)) {
        const target = targets.shift() as number;
        this._withdraw(slot);
        this._request(target);
        this._cursor = target;
      }
      clearTimeout(this._timer);
      this._timer = undefined;
      this._want(this._requested.size);
    }, ignore);
  };

  private _lockOf(slot: number): string {
    return `framelane:${slot}:${this._name}`;
  }

  private _withdraw(slot: number): void {
    this._requested.get(slot)?.abort();
    this._requested.delete(slot);
  }

  private _request(slot: number): void {
    const request = new AbortController();
    const { signal } = request;
    this._requested.set(slot, request);
    const hold = (release: () => void) => {
      if (signal.aborted) return release();
      this._requested.delete(slot);
      this._held.set(slot, release);
      this._looksSinceGrant = 0;
      this._listener._onGrant();
    };
    navigator.locks
      .request(this._lockOf(slot), { signal }, () => new Promise<void>(hold))
      .catch((error: unknown) => signal.aborted || this._listener._onDenial(error));
  }
}
