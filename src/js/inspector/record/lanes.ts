import type { Task, TaskReport } from '../../index.js';
import { BusyTime } from './busy-time.js';
import { nameOf, type Source } from './source.js';

/** One worker. */
export interface Lane {
  readonly _source: Source;
  readonly _worker: number;
  readonly _busy: BusyTime;
  _state: 'idle' | 'running' | 'stopping';
  /** Of its current task, or its last. */
  _taskName: string;
  _task: Task | undefined;
  /** Its busy time has been counted up to here. */
  _countedTo: number;
}

/** What each worker does, as far as this thread has heard. */
export class WorkerLanes {
  /** By queue, then by worker. A pool reuses its workers' numbers, so there are no more than its size. */
  readonly _lanes: Lane[] = [];
  private readonly _running = new Map<Task, Lane>();
  private _sampledAt = 0;

  _onStart(source: Source, task: Task, worker: number, now: number): void {
    // A manager repeats the events of the pool that it passes tasks to.
    if (this._running.get(task)?._worker === worker) return;
    this._onEnd(task, now);
    const lane = this._laneOf(source, worker);
    if (lane._task) this._onEnd(lane._task, now);
    lane._state = 'running';
    lane._task = task;
    lane._taskName = nameOf(task);
    lane._countedTo = now;
    this._running.set(task, lane);
  }

  _onEnd(task: Task, now?: number): void {
    const lane = this._running.get(task);
    if (!lane) return;
    this._running.delete(task);
    countTo(lane, now ?? performance.now());
    lane._state = 'idle';
    lane._task = undefined;
  }

  /** No event tells of a call that began before the recording, or of work that outlasts its task. */
  _sample(samples: [Source, TaskReport[]][], now: number): void {
    for (const lane of this._lanes) if (lane._state === 'stopping') lane._state = 'idle';
    const stopping = new Set<Task>();
    for (const [source, reports] of samples) {
      for (const { task, state, worker } of reports) {
        if (worker === undefined || state === 'waiting') continue;
        if (state === 'running') this._onStart(source, task, worker, now);
        else if (!stopping.has(task)) this._onStopping(this._laneOf(source, worker), task, now);
        if (state === 'stopping') stopping.add(task);
      }
    }
    this._sampledAt = now;
  }

  /** Counts the calls that are still under way. */
  _catchUp(now: number): void {
    for (const lane of this._running.values()) countTo(lane, now);
  }

  _interrupt(now: number): void {
    for (const task of this._running.keys()) this._onEnd(task, now);
    this._sampledAt = Infinity;
  }

  private _onStopping(lane: Lane, task: Task, now: number): void {
    // An attempt that has timed out has no event until its retry is decided.
    if (lane._task === task) this._onEnd(task, now);
    if (lane._state !== 'idle') return;
    lane._state = 'stopping';
    lane._taskName = nameOf(task);
    lane._countedTo = Math.min(now, Math.max(lane._countedTo, this._sampledAt));
    countTo(lane, now);
  }

  private _laneOf(source: Source, worker: number): Lane {
    let lane = this._lanes.find((lane) => lane._source === source && lane._worker === worker);
    if (lane) return lane;
    lane = {
      _source: source,
      _worker: worker,
      _busy: new BusyTime(),
      _state: 'idle',
      _taskName: '',
      _task: undefined,
      _countedTo: Infinity,
    };
    this._lanes.push(lane);
    this._lanes.sort((a, b) => a._source._index - b._source._index || a._worker - b._worker);
    return lane;
  }
}

function countTo(lane: Lane, now: number): void {
  lane._busy._add(lane._countedTo, now);
  lane._countedTo = now;
}
