import { type Emitter, Listeners } from '../support/listeners.js';
import {
  EMPTY,
  NEEDS_ARMING,
  NEEDS_MICROTASK,
  NONE,
  STEP_KIND_BITS,
  type StepKind,
} from '../engine/generated/constants.js';
import type { Engine } from '../engine/generated/engine.js';
import { QUEUE_EVENTS, type QueueEvents } from './events.js';

/** Microtasks enough for an async function's result to be adopted, and awaited through one more. */
const AWAIT_DEPTH = 4;

const RESOLVED = /* @__PURE__ */ Promise.resolve();

/**
 * The part of a queue that polls its engine, and has it woken again.
 *
 * The engine only hands out numbers. The application's code is run from here, with no wasm frame
 * on the stack, so it may throw or change the queue at will.
 */
export abstract class WorkLoop implements Emitter<QueueEvents> {
  /** @internal */ readonly _engine: Engine;
  /** @internal */ _listeners: Listeners | undefined = undefined;
  /** @internal Whether anything has been enrolled since the queue was last idle. */
  _busy = false;
  /** @internal */ protected _working = false;
  /** @internal The loop will go on in a microtask. */ protected _suspended = false;
  /** @internal */ private _idleWaiters: (() => void)[] = [];

  /** @internal */
  protected readonly _wake = (cause?: number): void => {
    this._engine.wake(this._wake, cause ?? NaN);
    this._work();
  };

  /** @internal */
  private readonly _goOn = (): void => this._work();

  /** @internal */
  constructor(engine: Engine) {
    this._engine = engine;
  }

  /** Calls `listener` each time that `event` happens. */
  on<K extends keyof QueueEvents>(event: K, listener: (...args: QueueEvents[K]) => void): this {
    this._listen()._add(event, listener, false);
    return this;
  }

  /** Calls `listener` the next time that `event` happens. */
  once<K extends keyof QueueEvents>(event: K, listener: (...args: QueueEvents[K]) => void): this {
    this._listen()._add(event, listener, true);
    return this;
  }

  /** Removes a listener that `on` or `once` added. */
  off<K extends keyof QueueEvents>(event: K, listener: (...args: QueueEvents[K]) => void): this {
    this._listen()._remove(event, listener);
    return this;
  }

  /** Resolves when nothing waits or runs. */
  idle(): Promise<void> {
    return new Promise((resolve) => (this._busy ? this._idleWaiters.push(resolve) : resolve()));
  }

  /** @internal */
  protected abstract _perform(kind: StepKind, subject: number): void;

  /** @internal */
  _work(): void {
    if (this._working) return;
    this._working = true;
    this._suspended = false;
    try {
      this._drain();
    } finally {
      this._working = false;
      this._reconcile();
    }
  }

  /** @internal Makes several changes to the engine, and only then starts what they allow. */
  _workAfter(change: () => void): void {
    const working = this._working;
    this._working = true;
    try {
      change();
    } finally {
      this._working = working;
      this._work();
    }
  }

  /** @internal Ends the loop if it is running, and takes it up again in `depth` microtasks. */
  _workSoon(depth = 1): void {
    if (this._suspended) return;
    this._suspended = true;
    // `queueMicrotask` is several times slower, and fake timers stop it.
    let turn = RESOLVED;
    while (--depth) turn = turn.then();
    void turn.then(this._goOn);
  }

  /** @internal Lets the promises that a step has settled take effect, before the next is chosen. */
  _letMicrotasksRun(): void {
    this._workSoon(AWAIT_DEPTH);
  }

  /** @internal Follows every change to the engine. The loop does it once, when it ends. */
  _reconcile(): void {
    if (!this._working && !this._suspended) this._settleUp();
  }

  /** @internal */
  protected _drain(): void {
    for (let step; !this._suspended && (step = this._poll()) !== NONE;) {
      this._perform(step & ((1 << STEP_KIND_BITS) - 1), step >> STEP_KIND_BITS);
    }
  }

  /** @internal */
  protected _poll(): number {
    return this._engine.poll();
  }

  /** @internal */
  protected _settleUp(): void {
    const condition = this._engine.condition();
    if (condition) this._attendTo(condition);
  }

  /** @internal */
  private _attendTo(condition: number): void {
    if (condition & NEEDS_MICROTASK) this._workSoon();
    if (condition & NEEDS_ARMING) this._arm();
    if (condition & EMPTY && this._busy && !this._hasWorkElsewhere()) {
      this._busy = false;
      for (const resolve of this._idleWaiters.splice(0)) resolve();
      this._listeners?._emit('idle');
    }
  }

  /** @internal */
  protected _arm(): void {
    this._engine.arm(this._wake, false);
  }

  /** @internal */
  protected _hasWorkElsewhere(): boolean {
    return false;
  }

  /** @internal */
  private _listen(): Listeners {
    return (this._listeners ??= new Listeners(QUEUE_EVENTS));
  }
}
