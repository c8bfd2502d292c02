import { createEngine, type Handle } from '../engine/create.js';
import { EnrollError, NEEDS_ATTENTION } from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';
import { captureContext, within } from '../support/context.js';
import { Listeners } from '../support/listeners.js';
import { report } from '../support/report.js';
import { Cancellation } from '../task/cancel.js';
import { labelOf, withLabel, queueLabel } from '../task/label.js';
import { cancelIfStale, link } from '../task/links.js';
import type { TaskPriority } from '../task/names.js';
import { checkParent } from '../task/parents.js';
import type { CheckedOptions, Sender, TaskQueue, TaskRecord } from '../task/record.js';
import { abortQuietly, hasCallbacks } from '../task/settle.js';
import { State } from '../task/state.js';
import type { Task } from '../task/task.js';
import type { Attempt } from './attempt.js';
import { Attempts } from './attempts.js';
import type { Delegate, Dependent } from './dependents.js';
import { draft, enrollError } from './draft.js';
import {
  emitSettled,
  type ProcessEvent,
  QUEUE_EVENTS,
  type QueueEvents,
  type QueueStatus,
} from './events.js';
import type { Executor } from './executor.js';
import { inspect, type TaskReport } from './inspect.js';
import type { Lending } from './lending.js';
import type { Partitions } from './partitions.js';
import type { Priorities } from './priorities.js';
import type { Track } from './trace.js';
import { WorkLoop } from './work-loop.js';

const NO_OPTIONS: CheckedOptions = {};

/** What makes one kind of queue. */
export interface CoreSettings<E extends Executor> {
  _priorities: Priorities;
  /** Without it, the queue has a frame budget in place of slots. */
  _grace?: number;
  /** The options of every task, unless it has its own. */
  _defaults?: CheckedOptions;
  _processEvent?: ProcessEvent;
  _track: Track | undefined;
  _createExecutor(core: Core): E;
}

/** The inside of every queue: it takes tasks in, and holds the parts that see them through. */
export class Core<E extends Executor = Executor> implements TaskQueue {
  readonly _name: string | undefined;
  readonly _track: Track | undefined;
  readonly _priorities: Priorities;
  readonly _handle: Handle;
  readonly _loop: WorkLoop;
  readonly _attempts: Attempts;
  readonly _executor: E;
  readonly _dependents = new Set<Dependent>();
  _delegate: Delegate | undefined = undefined;
  _lending: Lending | undefined = undefined;
  _partitions: Partitions | undefined = undefined;
  /** Which tasks to cancel with one priority, where those are not just the ones in its lane. */
  _select: ((priority: TaskPriority) => Iterable<TaskRecord>) | undefined = undefined;
  _listeners: Listeners | undefined = undefined;
  /** What the tasks that are kept from starting wait for. */
  _heldFor: TaskReport['waitingFor'] = 'resume';
  /** Whether anything has been enrolled since the queue was last idle. */
  _busy = false;
  _paused = false;
  _disposed = false;
  private readonly _grace: number | undefined;
  private readonly _defaults: CheckedOptions | undefined;
  private readonly _processEvent: ProcessEvent;
  private readonly _idleWaiters: (() => void)[] = [];

  constructor(settings: CoreSettings<E>) {
    this._priorities = settings._priorities;
    this._name = settings._priorities._queueName;
    this._track = settings._track;
    this._grace = settings._grace;
    this._defaults = settings._defaults;
    this._processEvent = settings._processEvent ?? 'task:process';
    this._handle = createEngine(this, this._priorities._names.length, settings._grace);
    this._loop = new WorkLoop(this._handle, this);
    this._attempts = new Attempts(this._handle, this._loop, this);
    this._executor = settings._createExecutor(this);
    // The track of a queue with a budget shows slices and steps instead.
    if (this._grace !== undefined) this._track?._followAttempts(this._listen());
  }

  _checkOpen(): void {
    if (this._disposed) throw new TypeError(`${queueLabel(this._name)} has been disposed`);
  }

  /** Enrols an unused task, here or with the delegate. If it throws, nothing has changed. */
  _submit(task: Task, own?: CheckedOptions): void {
    if (this._delegate?._takes(task, own)) return this._delegate._submit(task, own);
    const options = this._withDefaults(own);
    if (this._insert(task, options) || this._listeners) this._notifyEnrolled(task, options);
  }

  _withDefaults(own: CheckedOptions | undefined): CheckedOptions | undefined {
    const defaults = this._defaults;
    return defaults && own ? { ...defaults, ...own } : (defaults ?? own);
  }

  /**
   * The half of enrolling that may throw, and that runs none of the application's code.
   * Returns false if only listeners need the other half.
   */
  _insert(task: Task, options?: CheckedOptions): boolean {
    this._checkOpen();
    if (task._lazy && hasTraits(task)) options ??= NO_OPTIONS;
    const answer = options ? this._enrollWith(task, options) : this._enrollPlain(task);
    if (answer < 0) throw this._refusal(task, -answer, options);
    this._attempts._entries[(task._id = answer >> 1)] = task;
    task._queue = this;
    if (options) link(task, options);
    if (captureContext) task._context = captureContext();
    this._busy = true;
    return !!(answer & NEEDS_ATTENTION);
  }

  _notifyEnrolled(task: Task, options?: CheckedOptions): void {
    this._listeners?._emit('task:enroll', task);
    if (options) cancelIfStale(task, options);
    this._reconcile();
  }

  _move(task: TaskRecord, priority: TaskPriority): void {
    engine.set_lane(this._handle, task._id, this._priorities._laneOf(priority));
  }

  _rerank(task: TaskRecord, rank: number): void {
    engine.set_rank(this._handle, task._id, rank);
  }

  _reweigh(task: TaskRecord, weight: number): void {
    const isAccepted = engine.set_weight(this._handle, task._id, weight);
    if (!isAccepted) throw withLabel(task, enrollError(EnrollError.TooHeavy, weight));
  }

  // Tasks are cancelled in any order, so each is a cache miss. A path this short lets those overlap.
  _drop(task: TaskRecord, reason: unknown): boolean {
    if (task._state !== State.Waiting || this._isHeard(task)) return false;
    abortQuietly(task, reason);
    if (this._attempts._cancelWaiting(task._id)) this._reconcile();
    return true;
  }

  _abandon(task: TaskRecord): void {
    this._attempts._abandon(task);
  }

  /** Whether the application could be called when the task settles. */
  _isHeard(task: TaskRecord): boolean {
    return hasCallbacks(task) || !!this._listeners;
  }

  _onSettled(task: TaskRecord): boolean {
    return !!this._listeners && emitSettled(this._listeners, task, this._processEvent);
  }

  /** Whether anyone listens for that, here or in the queue that has passed the task on. */
  _hears(event: keyof QueueEvents, task: Task): boolean {
    return !!(this._listeners?._has(event) || task._lazy?._sender?._listeners?._has(event));
  }

  /** Tells both of those. */
  _emit<E extends keyof QueueEvents>(task: Task, event: E, ...args: QueueEvents[E]): void {
    const sender = task._lazy?._sender;
    this._listeners?._emit(event, ...args);
    sender?._listeners?._emit(event, ...args);
  }

  /** The attempt has outlasted its grace. */
  _onStuck({ _task: task, _context: context, _label: label }: Attempt, sender?: Sender): void {
    within(context, () => {
      const isHeard = this._listeners?._emit('task:stuck', task);
      // With a grace of 0, the application has said that it expects no work to stop.
      if (sender?._listeners?._emit('task:stuck', task) || isHeard || !this._grace) return;
      const cause = 'after it was cancelled or timed out (grace); have it obey its signal';
      report(
        new Error(
          `${label ?? labelOf(task, this._name)} had not stopped ${this._grace} ms ${cause}`,
        ),
      );
    });
  }

  _reconcile(): void {
    this._loop._reconcile();
  }

  _onEmpty(): void {
    this._attempts._releaseMemory();
    if (!this._busy || this._delegate?._isBusy()) return;
    this._busy = false;
    for (const resolve of this._idleWaiters.splice(0)) resolve();
    this._listeners?._emit('idle');
  }

  _listen(): Listeners {
    return (this._listeners ??= new Listeners(QUEUE_EVENTS));
  }

  _idle(): Promise<void> {
    return new Promise((resolve) => (this._busy ? this._idleWaiters.push(resolve) : resolve()));
  }

  _status(): QueueStatus[] {
    return this._priorities._names.map(
      (priority, lane) =>
        this._delegate?._statusOf(priority) ?? {
          priority,
          size: engine.waiting(this._handle, lane),
          running: engine.running(this._handle, lane),
        },
    );
  }

  _inspect(limit: number): TaskReport[] {
    const reports = inspect(this._handle, this._attempts._entries, limit, this._heldFor);
    const waits = ({ state }: TaskReport) => +(state === 'waiting');
    // A generator between steps stands in line, but has started.
    return [...reports, ...(this._delegate?._inspect(limit) ?? [])]
      .sort((a, b) => waits(a) - waits(b))
      .slice(0, limit);
  }

  _setPaused(paused: boolean): void {
    this._paused = paused;
    this._delegate?._setPaused(paused);
    engine.set_paused(this._handle, paused);
    this._reconcile();
  }

  /** Cancels the tasks of one priority, or of all. */
  _terminate(only?: TaskPriority): void {
    const anyTask = { name: undefined, _lazy: undefined };
    const cancellation = new Cancellation(undefined, labelOf(anyTask, this._name));
    for (const priority of only === undefined ? this._priorities._names : [only]) {
      for (const dependent of this._dependents) dependent._withdraw(priority, cancellation);
      if (only !== undefined && this._select) cancellation._withdrawAll(this._select(only));
      else this._withdrawLane(this._priorities._laneOf(priority), cancellation);
    }
    cancellation._announce();
    this._reconcile();
    if (only === undefined) this._listeners?._emit('terminate:all');
    else this._listeners?._emit('terminate:priority', only);
  }

  _dispose(): void {
    if (this._disposed) return;
    this._disposed = true;
    this._terminate();
    this._delegate?._close();
    this._executor._close?.();
    this._attempts._releaseAll();
    this._loop._reconcileNow();
    this._listeners = undefined;
  }

  private _enrollPlain(task: Task): number {
    const lane = this._priorities._laneOf(task._priority);
    const executor = this._executor;
    if (!executor._draft) return engine.enroll(this._handle, lane);
    executor._check?.(task, NO_OPTIONS);
    executor._draft(task, NO_OPTIONS);
    return engine.enroll_draft(this._handle, lane);
  }

  private _enrollWith(task: Task, options: CheckedOptions): number {
    this._executor._check?.(task, options);
    checkParent(task, options.parent);
    const priority = this._priorities._resolve(task._priority, options);
    const lane = this._priorities._laneOf(priority);
    const rank = options.rank ?? options.parent?.rank ?? task.rank;
    const weight = options.weight ?? task.weight;
    this._executor._draft?.(task, options);
    if (options.partition !== undefined) this._partitions?._draft(options.partition);
    draft(this._handle, rank, weight, options);
    const answer = engine.enroll_draft(this._handle, lane);
    if (answer >= 0) {
      task._priority = priority;
      const lazy = task._lazyState();
      lazy._rank = rank;
      lazy._weight = weight;
    }
    return answer;
  }

  private _refusal(task: Task, cause: EnrollError, options: CheckedOptions | undefined): Error {
    const named = { name: options?.name ?? task.name, _lazy: { _options: options } };
    return withLabel(named, enrollError(cause, options?.weight ?? task.weight), this._name);
  }

  private _withdrawLane(lane: number, cancellation: Cancellation): void {
    for (let task; (task = this._attempts._takeAny(lane));) {
      if (this._isHeard(task)) cancellation._add(task);
      else abortQuietly(task, task._deferred && cancellation._sharedReason());
    }
  }
}

/** Whether a task has been given, before its enrolment, anything that the engine has to know. */
function hasTraits(task: Task): boolean {
  return !!task.rank || task.weight !== 1 || !!task._lazy?._children;
}
