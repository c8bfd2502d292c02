import type { Core } from './core.js';
import * as engine from '../engine/generated/engine.js';
import { ignore } from '../support/deferred.js';
import { rankAlone, setPriority } from '../task/family.js';
import type { TaskPriority } from '../task/names.js';
import { nest } from '../task/nesting.js';
import type { TaskQueue, TaskRecord } from '../task/record.js';
import { announce, setOutcome } from '../task/settle.js';
import { Task } from '../task/task.js';

/** One call of `request` or `fetch`. As a task that never runs, it follows its parent and its signal. */
export class Caller<R = unknown> extends Task<R> {
  _job: TaskRecord | undefined = undefined;
  /** It was given no rank and no parent, so it has the rank of the item. */
  _followsItem = true;

  constructor(priority: TaskPriority, rank: number) {
    super(priority, ignore as () => R);
    rankAlone(this, rank);
  }
}

/** Jobs that have yet to follow a change. One may request another, and a chain must need no stack. */
const unreconciled: Callers[] = [];

/** Those who want one job, once any has requested it. To each of them, this is its queue. */
export class Callers implements TaskQueue {
  readonly _name: string | undefined;
  readonly _priorities: TaskQueue['_priorities'];
  /** Stands for the group, while `update` or `add` wants the job too. */
  _own: Caller | undefined = undefined;
  private readonly _number: number;
  /** By the engine's numbers. */
  private readonly _members = new Map<number | undefined, Caller>();

  constructor(
    private readonly _core: Core,
    private readonly _job: Task & TaskRecord,
  ) {
    this._name = _core._name;
    this._priorities = _core._priorities;
    this._number = engine.open_callers(_core._handle);
  }

  [Symbol.iterator](): Iterator<Caller> {
    return this._members.values();
  }

  _add(caller: Caller): Caller {
    caller._queue = this;
    caller._job = this._job;
    this._join(caller);
    return caller;
  }

  /** The group wants the job too. */
  _addOwn(priority: TaskPriority, rank: number): void {
    this._own ??= this._add(new Caller(priority, rank));
  }

  _setItemRank(rank: number): void {
    // Not in place: ranking a caller gives it a new number.
    for (const caller of [...this]) if (caller._followsItem) rankAlone(caller, rank);
    this._reconcile();
  }

  /** The callers to terminate. One that follows a job of this group shares that job's fate instead. */
  _select(priority: TaskPriority): Caller[] {
    return [...this].filter((caller) => caller._priority === priority && !this._followsJob(caller));
  }

  /** Gives the job's outcome to every caller. Returns whether there was any to observe a failure. */
  _settle(): boolean {
    const { _job: job } = this;
    const callers = [...this].filter((caller) => caller !== this._own);
    const copies = job._copyOutcome?.(callers.length);
    for (const caller of [...this]) {
      this._leave(caller);
      caller._job = undefined;
      setOutcome(caller, job._state, copies?.pop() ?? job._outcome());
    }
    engine.close_callers(this._core._handle, this._number);
    callers.forEach(announce);
    return callers.length > 0;
  }

  _move(caller: TaskRecord): void {
    this._leave(caller);
    this._join(caller as Caller);
  }

  _rerank(caller: TaskRecord): void {
    this._move(caller);
  }

  _drop(): boolean {
    return false;
  }

  _abandon(caller: Caller): void {
    if (caller === this._own) this._own = undefined;
    this._leave(caller);
    nest(caller, this._job, -1);
    caller._job = undefined;
  }

  _onSettled(): boolean {
    return false;
  }

  _reconcile(): void {
    if (unreconciled.push(this) > 1) return;
    try {
      for (const callers of unreconciled) callers._followLeader();
    } finally {
      unreconciled.length = 0;
    }
  }

  private _followLeader(): void {
    const { _job: job } = this;
    if (job._isSettled()) return;
    const leader = this._leader();
    if (!leader) return job.abort();
    const { priority, rank } = leader;
    if (job.priority !== priority) setPriority(job, priority);
    if (job.rank !== rank) job.rank = rank;
  }

  _leader(): Caller | undefined {
    return this._members.get(engine.most_urgent_caller(this._core._handle, this._number));
  }

  private _join(caller: Caller): void {
    const lane = this._core._priorities._laneOf(caller._priority);
    caller._id = engine.join_callers(this._core._handle, this._number, lane, caller.rank);
    this._members.set(caller._id, caller);
  }

  private _leave({ _id: id }: TaskRecord): void {
    engine.leave_callers(this._core._handle, id);
    this._members.delete(id);
  }

  private _followsJob(task: TaskRecord): boolean {
    for (let options; (options = task._lazy?._options)?.parent && options.priority === undefined;) {
      task = options.parent;
      if (task._queue === this._core) return true;
    }
    return false;
  }
}
