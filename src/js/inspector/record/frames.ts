import type { TaskManager } from '../../index.js';
import { isManager, type Source } from './source.js';

export const KEPT_FRAMES = 120;

export interface Frame {
  readonly _duration: number;
  /** What the managers' slices took. */
  readonly _used: number;
}

/** The latest frames. */
export class FrameLog {
  /** Oldest first. */
  readonly _frames: Frame[] = [];
  private readonly _managers: TaskManager[];
  /** Each manager's `stats.frames`, as of the last frame. */
  private readonly _counts: number[] = [];
  private _lastTime: number | undefined = undefined;

  constructor(sources: Source[]) {
    this._managers = sources.map((source) => source._queue).filter(isManager);
  }

  /** Managers share one slice, which is as long as the longest of their limits. */
  _budget(): number | 'auto' | undefined {
    const live = this._managers.filter((manager) => !manager.disposed);
    const limits = live.map((manager) => manager.processLimitTime);
    if (limits.includes('auto')) return 'auto';
    return limits.length ? Math.max(...(limits as number[])) : undefined;
  }

  _add(time: number): void {
    let used = 0;
    this._managers.forEach(({ stats }, index) => {
      if (stats.frames !== this._counts[index]) used += stats.lastSlice;
      this._counts[index] = stats.frames;
    });
    if (this._lastTime !== undefined)
      this._frames.push({ _duration: time - this._lastTime, _used: used });
    if (this._frames.length > KEPT_FRAMES) this._frames.shift();
    this._lastTime = time;
  }

  /** Time that goes unrecorded is not a slow frame. */
  _interrupt(): void {
    this._lastTime = undefined;
  }
}
