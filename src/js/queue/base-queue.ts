import { NONE } from '../engine/generated/constants.js';
import { announceCancelled, cancel, withdraw, withdrawAll } from '../task/cancel.js';
import type { TaskPriority } from '../task/names.js';
import { aTask } from '../task/options.js';
import { Task } from '../task/task.js';
import { type Attempt, taskOf } from './attempt.js';
import type { QueueStatus } from './events.js';
import { Intake } from './intake.js';

/**
 * What every queue can do with the tasks that it holds, a `TaskGroup` included.
 *
 * @example
 * ```ts
 * import { Pool, TaskGroup, type BaseQueue } from 'framelane';
 *
 * const queues: BaseQueue[] = [new Pool(), new TaskGroup({ key: String, run: async () => {} })];
 * for (const queue of queues) queue.dispose();
 * ```
 */
export abstract class BaseQueue extends Intake {
  /** @internal One stand-in task for each `map` that has more items to come. */
  readonly _maps = new Set<Task>();

  /** One row per priority, highest first. */
  get status(): QueueStatus[] {
    return this._priorities.map((priority, lane) => this._statusOf(priority, lane));
  }

  /** Cancels a task in O(1). Does nothing if it has settled. */
  cancel<K extends Task>(task: K, reason?: unknown): K {
    if (!(task instanceof Task)) aTask(task, 'task');
    cancel(task, reason);
    return task;
  }

  /** Cancels every waiting and running task of that priority. The queue stays usable. */
  terminate(priority: TaskPriority): void {
    this._laneOf(priority);
    this._terminate([priority]);
    this._listeners?._emit('terminate:priority', priority);
  }

  /** Cancels every waiting and running task. The queue stays usable. */
  terminateAll(): void {
    this._terminate(this._priorities);
    this._listeners?._emit('terminate:all');
  }

  /** Starts nothing more until `resume`. Generators stop at their next `yield`. */
  pause(): void {
    this._setPaused(true);
  }

  /** Undoes `pause`. */
  resume(): void {
    this._setPaused(false);
  }

  /** Cancels everything and frees every timer, listener and worker. */
  dispose(): void {
    if (this._disposed) return;
    this._disposed = true;
    this.terminateAll();
    this._close();
    // What is left is cancelled work that still holds a slot.
    this._entries.forEach((entry, id) => entry && this._release(id));
    this._entries.length = 0;
    this._engine.release_memory();
    this._settleUp();
    this._listeners = undefined;
  }

  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  protected _statusOf(priority: TaskPriority, lane: number): QueueStatus {
    return { priority, size: this._engine.waiting(lane), running: this._engine.running(lane) };
  }

  /** @internal */
  protected _setPaused(paused: boolean): void {
    this._engine.set_paused(paused);
    this._reconcile();
  }

  /** @internal Adds to `withdrawn` the tasks that anyone is waiting to hear about. */
  protected _withdraw(priority: TaskPriority, withdrawn: Task[]): void {
    const lane = this._laneOf(priority);
    const maps = [...this._maps].filter((map) => map._priority === priority);
    withdrawAll(maps, undefined, withdrawn);
    for (let id; (id = this._engine.any_in(lane)) !== NONE;) {
      const task = taskOf(this._entries[id] as Task | Attempt);
      withdraw(task, undefined);
      if (task._extras || task._onSettled || this._listeners) withdrawn.push(task);
      else task._queue = undefined;
    }
  }

  /** @internal Frees what the kind of queue holds besides tasks. */
  protected _close(): void {}

  /** @internal */
  private _terminate(priorities: TaskPriority[]): void {
    const withdrawn: Task[] = [];
    for (const priority of priorities) this._withdraw(priority, withdrawn);
    announceCancelled(withdrawn, undefined);
    this._reconcile();
  }
}
