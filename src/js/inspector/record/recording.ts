import type { BaseQueue, QueueEvents, Task, TaskReport } from '../../index.js';
import { count, type Counts, LIMIT } from './counts.js';
import { FrameLog } from './frames.js';
import { type Hosts, listHosts } from './hosts.js';
import { JobLog } from './jobs.js';
import { WorkerLanes } from './lanes.js';
import { isGroup, isManager, type Source, sourcesOf } from './source.js';
import { LongestSteps } from './steps.js';

/** All that the panel shows. It passes the queues' events to the parts that keep them. */
export class Recording {
  readonly _sources: Source[];
  readonly _frames: FrameLog;
  readonly _steps = new LongestSteps();
  readonly _workers = new WorkerLanes();
  readonly _jobs = new JobLog();
  _counts: Counts[] = [];
  _hosts: Hosts = { _listed: [], _total: 0 };
  private readonly _removers: (() => void)[] = [];
  private _stoppedAt: number | undefined = 0;

  constructor(queues: readonly BaseQueue[]) {
    this._sources = sourcesOf(queues);
    this._frames = new FrameLog(this._sources);
  }

  _isOn(): boolean {
    return this._stoppedAt === undefined;
  }

  /** Stands still while nothing is recorded. */
  _now(): number {
    return this._stoppedAt ?? performance.now();
  }

  _start(): void {
    this._stoppedAt = undefined;
    this._jobs._resume();
    for (const source of this._sources) this._listen(source);
  }

  _stop(): void {
    this._stoppedAt = performance.now();
    for (const remove of this._removers.splice(0)) remove();
    this._frames._interrupt();
    this._workers._interrupt(this._stoppedAt);
    this._jobs._interrupt();
  }

  /** Forgets what is over. */
  _clear(): void {
    this._frames._frames.length = this._steps._steps.length = 0;
    this._jobs._forgetFinished();
  }

  _onFrame(time: number): void {
    this._frames._add(time);
  }

  /** Reads what no event tells. */
  _sample(): void {
    const samples = this._sources.map((source): [Source, TaskReport[]] => [
      source,
      source._queue.inspect({ limit: LIMIT }),
    ]);
    this._counts = samples.map((sample) => count(...sample));
    this._hosts = listHosts(this._sources);
    // A job is to be found before its stages, and a worker task in its pool before its manager.
    const turn = ({ _queue: queue }: Source) => +isManager(queue) - +isGroup(queue);
    samples.sort(([a], [b]) => turn(a) - turn(b));
    this._workers._sample(samples, performance.now());
    this._jobs._sample(samples);
  }

  /** Never to 'task:error' or 'task:stuck': a listener there keeps a failure from being reported. */
  private _listen(source: Source): void {
    const { _jobs: jobs, _workers: workers } = this;
    const on = <E extends keyof QueueEvents>(
      event: E,
      listener: (...args: QueueEvents[E]) => void,
    ) => {
      source._queue.on(event, listener);
      this._removers.push(() => source._queue.off(event, listener));
    };
    const onSettle = (task: Task) => {
      jobs._onSettle(task);
      workers._onEnd(task);
    };
    on('task:enroll', (task) => jobs._onEnroll(source, task));
    on('task:start', (task, worker) => {
      jobs._onStart(source, task);
      if (worker !== undefined) workers._onStart(source, task, worker, performance.now());
    });
    on('task:retry', (_, task) => {
      jobs._onRetry(task);
      workers._onEnd(task);
    });
    on('task:step', (task, duration) => this._steps._add(source, task, duration));
    on('task:process', onSettle);
    on('worker-task:process', onSettle);
    on('task:cancel', onSettle);
  }
}
