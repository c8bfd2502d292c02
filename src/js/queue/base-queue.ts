import { Jitter, MAX_TASKS, NONE, Refusal } from '../generated/constants.js';
import { announceCancelled, cancel, withdraw, withdrawAll } from '../task/cancel.js';
import { catchUp, checkParent, link } from '../task/links.js';
import type { TaskPriority } from '../task/names.js';
import { aTask, type Terms } from '../task/options.js';
import { Task } from '../task/task.js';
import * as is from '../validate.js';
import { createEngine } from '../wasm/engine.js';
import { type Attempt, taskOf } from './attempt.js';
import { Dispatcher, tooHeavy } from './dispatcher.js';
import type { QueueStatus } from './events.js';

const JITTERS = {
  full: Jitter.Full,
  equal: Jitter.Equal,
  decorrelated: Jitter.Decorrelated,
  none: Jitter.None,
};

/** What every queue can do with the tasks that it holds. */
export abstract class BaseQueue extends Dispatcher {
  /** @internal Highest first, so that an index is a lane. */
  protected readonly _priorities: TaskPriority[];
  /** @internal One stand-in task for each `map` that has more items to come. */
  readonly _maps = new Set<Task>();
  /** @internal */
  private _disposed = false;

  /** @internal Without a `grace`, the queue has a frame budget in place of slots. */
  constructor(priorities: TaskPriority[], grace?: number) {
    super(createEngine(priorities.length, grace));
    this._priorities = priorities;
  }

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
  _laneOf(priority: TaskPriority): number {
    const priorities = this._priorities;
    // Faster than `indexOf` or a Map, for the few priorities that queues have.
    for (let lane = 0; lane < priorities.length; lane++) {
      if (priorities[lane] === priority) return lane;
    }
    is.string(priority, 'priority');
    throw new RangeError(`unknown priority "${priority}"; this queue has ${priorities.join(', ')}`);
  }

  /** @internal */
  _canInherit(priority: TaskPriority): boolean {
    return this._priorities.includes(priority);
  }

  /** @internal The priority that a task gets here, if `own` is what it was made with. */
  _priorityFor(own: TaskPriority, terms: Terms | undefined): TaskPriority {
    const inherited = terms?.parent?._priority;
    return (
      terms?.priority ?? (inherited !== undefined && this._canInherit(inherited) ? inherited : own)
    );
  }

  /** @internal */
  _checkOpen(): void {
    if (this._disposed) throw new TypeError('this queue has been disposed');
  }

  /** @internal Enrols an unused task. If it throws, nothing has changed. */
  _admit(task: Task, terms?: Terms): void {
    this._seat(task, terms);
    this._introduce(task, terms);
  }

  /** @internal The half of `_admit` that may throw, and that runs none of the application's code. */
  _seat(task: Task, terms?: Terms): void {
    this._checkOpen();
    if (terms) checkParent(task, terms.parent);
    const priority = terms ? this._priorityFor(task._priority, terms) : task._priority;
    const lane = this._laneOf(priority);
    const rank = terms?.rank ?? terms?.parent?.rank ?? task.rank;
    const id =
      terms || rank ? this._enrollWith(task, lane, rank, terms ?? {}) : this._engine.enroll(lane);
    if (id < 0) {
      const refusal: Refusal = -id;
      throw refusal === Refusal.Full
        ? new RangeError(`the queue is full: it holds at most ${MAX_TASKS} tasks`)
        : tooHeavy(terms?.weight);
    }
    this._entries[id] = task;
    this._busy = true;
    task._queue = this;
    task._id = id;
    if (terms) {
      task._priority = priority;
      task._extend()._rank = rank;
      link(task, terms);
    }
  }

  /** @internal The other half. */
  _introduce(task: Task, terms?: Terms): void {
    this._listeners?._emit('task:enroll', task);
    if (terms) catchUp(task, terms);
    this._reconcile();
  }

  /** @internal The number of the task's partition or affinity, if this queue has those. */
  protected _groupOf?(terms: Terms): number;

  /** @internal The number of the task's handler, if this queue has workers. */
  protected _handlerOf?(task: Task): number;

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

  /** @internal */
  private _enrollWith(task: Task, lane: number, rank: number, terms: Terms): number {
    const { delay = 0, timeout = Infinity, weight = 1, retry } = terms;
    const id = this._engine.enroll_with(
      lane,
      rank,
      delay,
      timeout,
      weight,
      this._groupOf?.(terms) ?? NONE,
      this._handlerOf?.(task) ?? 0,
      // Moved buffers cannot be sent again, so the task must never be handed back with a batch.
      !!terms.transfer?.length,
      !!terms.continuation,
    );
    if (retry && id >= 0) {
      const { attempts, minDelay, maxDelay, factor, jitter = 'full' } = retry;
      this._engine.set_retry(id, attempts, minDelay, maxDelay, factor, JITTERS[jitter]);
    }
    return id;
  }
}
