import type { FromWorker } from '../protocol.js';
import type { OpenPort, Port, PortListener } from './port.js';

export interface TetherOwner extends PortListener {
  /** The worker has had nothing to do for the whole idle timeout. */
  _onUnused(): void;
}

/** A longer one would fire at once. */
const MAX_TIMER = 2 ** 31 - 1;

const owners = /* @__PURE__ */ new FinalizationRegistry<Tether>((tether) => tether._close());

/**
 * Holds a worker for as long as it is wanted. A live worker keeps its listeners alive, so while it
 * is idle they hold its pool weakly: one that has been dropped is collected, and ends its workers.
 */
export class Tether implements PortListener {
  readonly _port: Port;
  private readonly _owner: WeakRef<TetherOwner>;
  private _busyOwner: TetherOwner | undefined;
  private _idleSince = 0;
  private _timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    owner: TetherOwner,
    openPort: OpenPort,
    private readonly _idleTimeout: number,
  ) {
    this._owner = new WeakRef(owner);
    this._port = openPort(this);
    this._port._setBusy?.(false);
    owners.register(owner, this, this);
  }

  _onMessage(message: FromWorker): void {
    (this._busyOwner ?? this._owner.deref())?._onMessage(message);
  }

  _onFault(message: string, options?: ErrorOptions): void {
    this._owner.deref()?._onFault(message, options);
  }

  _hold(owner: TetherOwner): void {
    if (!this._busyOwner) this._port._setBusy?.(true);
    this._busyOwner = owner;
  }

  _letGo(): void {
    if (this._busyOwner) this._port._setBusy?.(false);
    this._busyOwner = undefined;
    if (this._idleTimeout === Infinity) return;
    this._idleSince = performance.now();
    this._wait(this._idleTimeout);
  }

  _close(): void {
    owners.unregister(this);
    clearTimeout(this._timer);
    this._port._close();
  }

  /** A timer that is too early is left to fire, or every call would move it. */
  private _wait(duration: number): void {
    if (this._timer !== undefined) return;
    this._timer = setTimeout(() => this._onTimer(), Math.min(Math.ceil(duration), MAX_TIMER));
    (this._timer as { unref?(): void }).unref?.();
  }

  private _onTimer(): void {
    this._timer = undefined;
    if (this._busyOwner) return;
    const left = this._idleSince + this._idleTimeout - performance.now();
    if (left > 0) this._wait(left);
    else this._owner.deref()?._onUnused();
  }
}
