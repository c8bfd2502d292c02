import type { Handle } from '../engine/create.js';
import {
  EMPTY,
  LINGER,
  NEEDS_ARMING,
  NEEDS_MICROTASK,
  NEEDS_TIME,
  NONE,
  STEP_KIND_BITS,
} from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';
import type { Executor } from './executor.js';

/** Microtasks enough for an async function's result to be adopted, and awaited through one more. */
const AWAIT_DEPTH = 4;

const RESOLVED = /* @__PURE__ */ Promise.resolve();

export interface LoopOwner {
  readonly _executor: Executor;
  /** The engine holds no task. */
  _onEmpty(): void;
}

/**
 * Polls an engine, and has it woken again.
 *
 * The engine only hands out numbers. The application's code is run from here, with no wasm frame
 * on the stack, so it may throw or change the queue at will.
 */
export class WorkLoop {
  _working = false;
  /** The loop will go on in a microtask. */
  _suspended = false;

  constructor(
    private readonly _handle: Handle,
    private readonly _owner: LoopOwner,
  ) {}

  readonly _work = (): void => {
    if (this._working) return;
    this._working = true;
    this._suspended = false;
    try {
      const executor = this._owner._executor;
      if (executor._run) executor._run(this._poll);
      else this._poll();
    } finally {
      this._working = false;
      this._reconcile();
    }
  };

  /** Makes several changes to the engine, and only then starts what they allow. */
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

  /** Ends the loop if it is running, and takes it up again in `depth` microtasks. */
  _workSoon(depth = 1): void {
    if (this._suspended) return;
    this._suspended = true;
    // `queueMicrotask` is several times slower, and fake timers stop it.
    let turn = RESOLVED;
    while (--depth) turn = turn.then();
    void turn.then(this._work);
  }

  /** Lets the promises that a step has settled take effect, before the next is chosen. */
  _letMicrotasksRun(): void {
    this._workSoon(AWAIT_DEPTH);
  }

  /** Follows every change to the engine. The loop does it once, when it ends. */
  _reconcile(): void {
    if (!this._working && !this._suspended) this._reconcileNow();
  }

  _reconcileNow(): void {
    const executor = this._owner._executor;
    executor._reconcile?.();
    const needs = engine.needs(this._handle);
    if (needs & NEEDS_MICROTASK) this._workSoon();
    if (needs & NEEDS_ARMING) {
      if (executor._arm) executor._arm(this._wake);
      else engine.arm(this._handle, this._wake, false, undefined, performance.now());
    }
    if (needs & EMPTY) this._owner._onEmpty();
  }

  private readonly _wake = (cause?: number): void => {
    if (engine.wake(this._handle, cause ?? NaN, performance.now())) this._work();
  };

  private readonly _poll = (): void => {
    // Reading the clock costs more than all else in a step, so it waits until the engine asks. Looking
    // it up costs as much again, but fake timers replace it, so it is kept for one run only.
    let stop = this._performSteps(undefined);
    if (stop === NEEDS_TIME) stop = this._performSteps(performance);
    if (stop === LINGER) this._letMicrotasksRun();
  };

  /**
   * Returns what the engine said in place of a step. What follows from that is left to the caller:
   * on its first rare branch, V8 would throw this loop's optimised code away.
   */
  private _performSteps(clock: Performance | undefined): number {
    const handle = this._handle;
    const executor = this._owner._executor;
    let ended = NONE;
    while (!this._suspended) {
      const step = engine.poll(handle, ended, clock ? clock.now() : NaN);
      if (step < 0) return step;
      ended = executor._perform(step & ((1 << STEP_KIND_BITS) - 1), step >> STEP_KIND_BITS);
    }
    engine.end_step(handle, ended);
    return NONE;
  }
}
