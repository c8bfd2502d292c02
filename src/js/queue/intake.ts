import { Jitter, MAX_TASKS, NONE, Refusal } from '../engine/generated/constants.js';
import { catchUp, checkParent, link } from '../task/links.js';
import type { TaskPriority } from '../task/names.js';
import type { Terms } from '../task/options.js';
import type { Task } from '../task/task.js';
import * as is from '../support/validate.js';
import { createEngine } from '../engine/engine.js';
import { Dispatcher, tooHeavy } from './dispatcher.js';

const JITTERS = {
  full: Jitter.Full,
  equal: Jitter.Equal,
  decorrelated: Jitter.Decorrelated,
  none: Jitter.None,
};

/** The part of a queue that turns a task and its options into numbers for the engine. */
export abstract class Intake extends Dispatcher {
  /** @internal Highest first, so that an index is a lane. */
  protected readonly _priorities: TaskPriority[];
  /** @internal */
  protected _disposed = false;

  /** @internal Without a `grace`, the queue has a frame budget in place of slots. */
  constructor(priorities: TaskPriority[], grace?: number) {
    super(createEngine(priorities.length, grace));
    this._priorities = priorities;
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
    // A worker task must not inherit its way into a queue that has no workers.
    const inherited =
      own === 'worker' && !this._canInherit(own) ? undefined : terms?.parent?._priority;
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
