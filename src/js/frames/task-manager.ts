import { DEFAULT_LIMIT, DEFAULT_MAX_WAIT, Stat, StepKind } from '../engine/generated/constants.js';
import { type Attempt, taskOf } from '../queue/attempt.js';
import type { QueueStatus } from '../queue/events.js';
import { LocalQueue } from '../queue/local-queue.js';
import { report } from '../support/report.js';
import { type FrameSource, MANAGER_RULES, type TaskManagerOptions } from './options.js';
import { TaskPriority } from '../task/names.js';
import { TASK_RULES, type TaskOptions, type Terms } from '../task/options.js';
import { Task } from '../task/task.js';
import { traceSpan } from '../support/trace.js';
import * as is from '../support/validate.js';
import { Forwarder } from '../workers/host/forwarder.js';
import { WorkerTask } from '../workers/host/worker-task.js';

/**
 * What a `TaskManager` has done so far. Every time is in milliseconds.
 *
 * @example
 * ```ts
 * import { TaskManager } from 'framelane';
 *
 * const manager = new TaskManager();
 * await manager.run(() => {});
 * console.log(manager.stats.tasks); // 1
 * ```
 */
export interface TaskManagerStats {
  /** Frames in which something ran. */
  frames: number;
  /** Tasks started on this thread, each retry and `yield()` included. */
  tasks: number;
  /** Steps that alone took longer than the budget. */
  overruns: number;
  lastSlice: number;
  longestSlice: number;
}

type YieldOptions = Pick<TaskOptions, 'priority' | 'signal' | 'parent'>;

const YIELD_RULES: is.Rules<YieldOptions> = {
  priority: TASK_RULES.priority,
  signal: TASK_RULES.signal,
  parent: TASK_RULES.parent,
};

/**
 * Runs tasks by priority, within a few milliseconds of each frame.
 *
 * @example
 * ```ts
 * import { Task, TaskManager } from 'framelane';
 *
 * const manager = new TaskManager();
 * manager.enroll(new Task('idle', () => console.log('labels')));
 * manager.enroll(new Task('critical', () => console.log('coastline')));
 * manager.terminate('idle'); // the view has moved
 * await manager.idle();
 * ```
 */
export class TaskManager extends LocalQueue {
  /** @internal */ private readonly _options: Required<TaskManagerOptions>;
  /** @internal */ private readonly _forwarder: Forwarder;
  /** @internal Whose step it was, should that turn out to have overrun. */
  private _lastEntry: Task | Attempt | undefined = undefined;
  /** @internal */ private _ticking = false;
  /** @internal Looking it up costs more than reading it, and fake timers replace it. */
  private _clock = performance;

  /** Synchronous: there is no `init` to await. */
  constructor(options: TaskManagerOptions = {}) {
    const settings: Required<TaskManagerOptions> = {
      processLimitTime: DEFAULT_LIMIT,
      priorities: Object.values(TaskPriority),
      maxWait: DEFAULT_MAX_WAIT,
      frames: globalThis,
      whenHidden: 'run',
      workers: {},
      trace: false,
      interleave: false,
      ...is.checked(options, MANAGER_RULES),
    };
    super(settings.priorities);
    this._options = settings;
    this._forwarder = new Forwarder(this, settings.workers);
    this.processLimitTime = settings.processLimitTime;
  }

  /** The budget of each frame. A change applies from the next one. */
  get processLimitTime(): number | 'auto' {
    return this._options.processLimitTime;
  }

  set processLimitTime(limit: number | 'auto') {
    MANAGER_RULES.processLimitTime(limit, 'processLimitTime');
    this._options.processLimitTime = limit;
    const { maxWait, whenHidden } = this._options;
    this._engine.set_budget(limit === 'auto' ? undefined : limit, maxWait, whenHidden === 'pause');
  }

  /** Where frames come from. It may be swapped while work waits. */
  get frames(): FrameSource | 'manual' {
    return this._options.frames;
  }

  set frames(frames: FrameSource | 'manual') {
    MANAGER_RULES.frames(frames, 'frames');
    this._options.frames = frames;
    this._engine.interrupt();
    this._reconcile();
  }

  /** What the manager has done so far. */
  get stats(): TaskManagerStats {
    const engine = this._engine;
    return {
      frames: engine.stat(Stat.Frames),
      tasks: engine.stat(Stat.Tasks),
      overruns: engine.stat(Stat.Overruns),
      lastSlice: engine.stat(Stat.LastSlice),
      longestSlice: engine.stat(Stat.LongestSlice),
    };
  }

  /**
   * Runs one slice now, and returns whether work remains for another. From inside a task it runs
   * nothing. `budget` defaults to `processLimitTime`, or to 3 when that is `'auto'`.
   */
  tick(budget?: number): boolean {
    if (budget !== undefined) is.nonNegative(budget, 'budget');
    if (!this._working) {
      this._engine.tick(budget);
      this._ticking = true;
      this._work();
    }
    return this._engine.has_line();
  }

  /** For async code: goes on at once while the slice has time, else in a later frame. */
  yield(options: YieldOptions = {}): Promise<void> {
    const own = is.checked(options, YIELD_RULES);
    const terms: Terms = { ...own, name: own.parent?.name, continuation: true };
    const task = new Task<void>('normal', resumeCaller);
    const promise = task.promise;
    if (terms.priority) this._checkMove(terms.priority);
    this._seat(task, terms);
    if (!this._working) this._workSoon();
    this._introduce(task, terms);
    return promise;
  }

  /** @internal */
  override _submit(task: Task, terms?: Terms): void {
    if (
      task._priority !== 'worker' &&
      !(task instanceof WorkerTask) &&
      terms?.priority !== 'worker'
    ) {
      return this._admit(task, terms);
    }
    this._checkOpen();
    this._laneOf('worker');
    this._forwarder._forward(task, terms);
  }

  /** @internal */
  override _canInherit(priority: TaskPriority): boolean {
    return priority !== 'worker' && super._canInherit(priority);
  }

  /** @internal */
  override _checkMove(priority: TaskPriority): void {
    if (priority === 'worker') {
      throw new RangeError('priority "worker" is only for tasks that are enrolled with it');
    }
    super._checkMove(priority);
  }

  /** @internal A slice cannot wait for an async source, so its items must be there already. */
  _looksAhead(priority: TaskPriority, asyncSource: boolean): boolean {
    return asyncSource || priority === 'worker';
  }

  /** @internal */
  protected override _drain(): void {
    this._clock = performance;
    const start = this._options.trace && this._engine.has_line() && performance.now();
    super._drain();
    if (start !== false) traceSpan('slice', start, 'primary');
    this._ticking = false;
    if (!this._suspended) this._lastEntry = undefined;
  }

  /** @internal */
  protected override _poll(): number {
    return this._engine.poll_at(this._clock.now());
  }

  /** @internal */
  protected override _perform(kind: StepKind, id: number): void {
    if (kind === StepKind.Overrun) {
      const task = this._lastEntry && taskOf(this._lastEntry);
      return void this._listeners?._emit('task:overrun', task, this._engine.stat(Stat.LastStep));
    }
    const entry = (this._lastEntry = this._entries[id] as Task | Attempt);
    if (!this._options.trace) return super._perform(kind, id);
    const start = performance.now();
    super._perform(kind, id);
    const { name } = taskOf(entry);
    if (name !== undefined) traceSpan(name, start, 'secondary');
  }

  /** @internal */
  protected override _start(task: Task, id: number): void {
    const awaited = task._action === resumeCaller || this._options.interleave;
    if (awaited) this._skipRenderer();
    super._start(task, id);
    // Queued behind the caller, so that the next poll measures what it did.
    if (awaited) this._letMicrotasksRun();
  }

  /** @internal */
  override _letMicrotasksRun(): void {
    this._skipRenderer();
    super._letMicrotasksRun();
  }

  /** @internal After a `tick`, microtasks wait for its caller to return. That time is not ours. */
  private _skipRenderer(): void {
    if (this._ticking) void Promise.resolve().then(() => this._engine.skip_gap());
    this._ticking = false;
  }

  /** @internal */
  protected override _arm(): void {
    const { frames } = this._options;
    const own = frames === 'manual' || frames === globalThis ? undefined : frames;
    try {
      if (this._engine.arm(this._wake, frames === 'manual', own)) this._listeners?._emit('pending');
    } catch (error) {
      report(error);
    }
  }

  /** @internal */
  protected override _hasWorkElsewhere(): boolean {
    return this._forwarder._tasks.size > 0;
  }

  /** @internal */
  protected override _statusOf(priority: TaskPriority, lane: number): QueueStatus {
    return priority === 'worker' ? this._forwarder._status() : super._statusOf(priority, lane);
  }

  /** @internal */
  protected override _setPaused(paused: boolean): void {
    this._forwarder._setPaused(paused);
    super._setPaused(paused);
  }

  /** @internal */
  protected override _withdraw(priority: TaskPriority, withdrawn: Task[]): void {
    super._withdraw(priority, withdrawn);
    if (priority === 'worker') this._forwarder._withdraw(withdrawn);
  }

  /** @internal */
  protected override _close(): void {
    this._forwarder._close();
  }
}

/** The action of a `yield()`. Settling its promise is all that there is to do. */
function resumeCaller(): void {}
