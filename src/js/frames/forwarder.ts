import type { Core } from '../core/core.js';
import type { Delegate, Dependent } from '../core/dependents.js';
import { emitSettled, type QueueStatus } from '../core/events.js';
import type { TaskReport } from '../core/inspect.js';
import { set_held } from '../engine/generated/engine.js';
import type { Listeners } from '../support/listeners.js';
import type { Cancellation } from '../task/cancel.js';
import type { TaskPriority } from '../task/names.js';
import type { CheckedOptions, Sender, TaskRecord } from '../task/record.js';
import type { Task } from '../task/task.js';
import { WorkerPool } from '../workers/host/worker-pool.js';
import { WorkerTask } from '../workers/host/worker-task.js';
import type { Settings } from './options.js';

/** Passes a manager's worker tasks to a pool, which others may share, and keeps track of them. */
export class Forwarder implements Delegate, Dependent, Sender {
  private readonly _tasks = new Set<TaskRecord>();
  private _pool: WorkerPool<object> | undefined;

  constructor(
    private readonly _manager: Core,
    private readonly _settings: Settings,
  ) {
    _manager._dependents.add(this);
  }

  get _listeners(): Listeners | undefined {
    return this._manager._listeners;
  }

  _takes(task: Task, options: CheckedOptions | undefined): boolean {
    return (
      task._priority === 'worker' || task instanceof WorkerTask || options?.priority === 'worker'
    );
  }

  _submit(task: Task, own: CheckedOptions | undefined): void {
    const manager = this._manager;
    const { workers, name, trace } = this._settings;
    manager._checkOpen();
    manager._priorities._laneOf('worker');
    this._pool ??=
      workers instanceof WorkerPool ? workers : new WorkerPool({ name, trace, ...workers });
    const core = this._pool._core;
    const options = core._withDefaults(own);
    core._insert(task, options);
    if (manager._paused) set_held(core._handle, task._id, true);
    task._lazyState()._sender = this;
    this._tasks.add(task);
    manager._busy = true;
    manager._listeners?._emit('task:enroll', task);
    core._notifyEnrolled(task, options);
  }

  _onSettled(task: TaskRecord): boolean {
    this._tasks.delete(task);
    task._lazyState()._sender = undefined;
    const listeners = this._manager._listeners;
    const observed = !!listeners && emitSettled(listeners, task, 'worker-task:process');
    if (!this._tasks.size) this._manager._reconcile();
    return observed;
  }

  /** In a pool that others share, their tasks come in between, so it may take several looks. */
  _inspect(limit: number): TaskReport[] {
    const wanted = Math.min(limit, this._tasks.size);
    const isOurs = ({ task, state }: TaskReport) =>
      this._pool !== this._settings.workers || (state !== 'stopping' && this._tasks.has(task));
    for (let count = limit; this._pool; count *= 4) {
      const all = this._pool._core._inspect(count);
      const ours = all.filter(isOurs);
      if (ours.length >= wanted || all.length < count) return ours;
    }
    return [];
  }

  _statusOf(priority: TaskPriority): QueueStatus | undefined {
    if (priority !== 'worker') return undefined;
    const started = this._pool?._core._executor._runningTasks() ?? [];
    const running = started.filter((task) => this._tasks.has(task)).length;
    return { priority, size: this._tasks.size - running, running };
  }

  _isBusy(): boolean {
    return this._tasks.size > 0;
  }

  _setPaused(paused: boolean): void {
    const core = this._pool?._core;
    if (!core) return;
    for (const task of this._tasks) {
      if (!task._isSettled()) set_held(core._handle, task._id, paused);
    }
    core._reconcile();
  }

  /** A worker task that is ordered by another priority goes with either. */
  _withdraw(priority: TaskPriority, cancellation: Cancellation): void {
    const hasIt = (task: TaskRecord) => priority === 'worker' || task._priority === priority;
    cancellation._withdrawAll([...this._tasks].filter(hasIt));
  }

  /** A pool that was passed in belongs to the application. */
  _close(): void {
    if (this._pool !== this._settings.workers) this._pool?.dispose();
  }
}
