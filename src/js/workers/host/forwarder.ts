import type { BaseQueue } from '../../queue/base-queue.js';
import type { QueueStatus } from '../../queue/events.js';
import { withdrawAll } from '../../task/cancel.js';
import type { Terms } from '../../task/options.js';
import { tellQueue } from '../../task/settle.js';
import type { Task } from '../../task/task.js';
import type { WorkerPoolOptions } from './options.js';
import { WorkerPool } from './worker-pool.js';

/** Passes a manager's worker tasks to a pool, which others may share, and keeps track of them. */
export class Forwarder {
  readonly _tasks = new Set<Task>();
  private _pool: WorkerPool<object> | undefined;
  private _paused = false;

  constructor(
    private readonly _manager: BaseQueue,
    private readonly _workers: WorkerPool<object> | WorkerPoolOptions,
  ) {}

  _forward(task: Task, ownTerms: Terms | undefined): void {
    const workers = this._workers;
    const pool = (this._pool ??= workers instanceof WorkerPool ? workers : new WorkerPool(workers));
    const terms = pool._withDefaults(ownTerms);
    pool._seat(task, terms);
    if (this._paused) pool._engine.set_held(task._id, true);
    task._extend()._forwarder = this;
    this._tasks.add(task);
    this._manager._busy = true;
    this._manager._listeners?._emit('task:enroll', task);
    pool._introduce(task, terms);
  }

  /** Returns whether a failure was observed. */
  _onSettled(task: Task): boolean {
    this._tasks.delete(task);
    task._extend()._forwarder = undefined;
    const observed = tellQueue(task, this._manager._listeners, 'worker-task:process');
    if (!this._tasks.size) this._manager._reconcile();
    return observed;
  }

  _status(): QueueStatus {
    const running = this._pool?._runningTasks().filter((task) => this._tasks.has(task)).length ?? 0;
    return { priority: 'worker', size: this._tasks.size - running, running };
  }

  _setPaused(paused: boolean): void {
    this._paused = paused;
    for (const task of this._tasks) {
      if (!task._isSettled()) this._pool?._engine.set_held(task._id, paused);
    }
    this._pool?._reconcile();
  }

  _withdraw(withdrawn: Task[]): void {
    withdrawAll(this._tasks, undefined, withdrawn);
  }

  /** A pool that was passed in belongs to the application. */
  _close(): void {
    if (this._pool !== this._workers) this._pool?.dispose();
  }
}
