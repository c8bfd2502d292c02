import { Core } from '../core/core.js';
import { enroll, run, spawn } from '../core/enroll.js';
import { trackFor } from '../core/trace.js';
import type { LocalQueue } from '../local-queue.js';
import type { MapOptions, Source } from '../map/options.js';
import { Results } from '../map/results.js';
import { BaseQueue } from '../queue.js';
import type { Outcome } from '../support/outcome.js';
import * as is from '../support/validate.js';
import { Priorities } from '../core/priorities.js';
import { DEFAULT_LIMIT, DEFAULT_MAX_WAIT, Stat } from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';
import { type Listed, type LocalPriority, TaskPriority } from '../task/names.js';
import { type Enrollable, type OptionsFor, TASK_RULES, type TaskOptions } from '../task/options.js';
import type { CheckedOptions } from '../task/record.js';
import { Task } from '../task/task.js';
import { resumeCaller, SliceExecutor } from './executor.js';
import { Forwarder } from './forwarder.js';
import {
  type FrameSource,
  MANAGER_RULES,
  type Settings,
  type TaskManagerOptions,
} from './options.js';
import { setUrgencies } from './urgency.js';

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

type YieldOptions<Priority = string> = Pick<
  TaskOptions<void, Priority>,
  'priority' | 'signal' | 'parent'
>;

const YIELD_RULES: is.Rules<YieldOptions> = is.picked(TASK_RULES, 'priority', 'signal', 'parent');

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
export class TaskManager<Priority extends string = LocalPriority | 'worker'>
  extends BaseQueue<Priority>
  implements LocalQueue
{
  /** @internal */ readonly _core: Core;
  /** @internal */ private readonly _options: Settings;

  /** Synchronous: there is no `init` to await. */
  constructor(options: TaskManagerOptions<Priority> | TaskManagerOptions = {}) {
    super();
    const settings: Settings = {
      processLimitTime: DEFAULT_LIMIT,
      weightPerFrame: Infinity,
      priorities: Object.values(TaskPriority),
      maxWait: DEFAULT_MAX_WAIT,
      frames: globalThis,
      whenHidden: 'run',
      workers: {},
      interleave: false,
      ...is.checked(options, MANAGER_RULES),
    };
    this._options = settings;
    this._core = new Core({
      _priorities: new Priorities(settings.priorities, settings.name, 'worker'),
      _track: trackFor(settings, 'framelane'),
      _createExecutor: (core) => new SliceExecutor(core, settings),
    });
    this._core._delegate = new Forwarder(this._core, settings);
    this.processLimitTime = settings.processLimitTime;
    this.weightPerFrame = settings.weightPerFrame;
    setUrgencies(this._core._handle, settings.priorities);
  }

  /** The budget of each frame. A change applies from the next one. */
  get processLimitTime(): number | 'auto' {
    return this._options.processLimitTime;
  }

  set processLimitTime(limit: number | 'auto') {
    MANAGER_RULES.processLimitTime(limit, 'processLimitTime');
    this._options.processLimitTime = limit;
    const { maxWait, whenHidden } = this._options;
    const fixed = limit === 'auto' ? undefined : limit;
    engine.set_budget(this._core._handle, fixed, maxWait, whenHidden === 'pause');
  }

  /** The most `weight` that starts in one frame, or `Infinity`. */
  get weightPerFrame(): number {
    return this._options.weightPerFrame;
  }

  set weightPerFrame(limit: number) {
    this._options.weightPerFrame = is.positive(limit, 'weightPerFrame');
    engine.set_weight_limit(this._core._handle, limit);
  }

  /** Where frames come from. It may be swapped while work waits. */
  get frames(): FrameSource | 'manual' {
    return this._options.frames;
  }

  set frames(frames: FrameSource | 'manual') {
    MANAGER_RULES.frames(frames, 'frames');
    this._options.frames = frames;
    engine.interrupt(this._core._handle);
    this._core._reconcile();
  }

  /** What the manager has done so far. */
  get stats(): TaskManagerStats {
    const read = (stat: Stat) => engine.stat(this._core._handle, stat);
    return {
      frames: read(Stat.Frames),
      tasks: read(Stat.Tasks),
      overruns: read(Stat.Overruns),
      lastSlice: read(Stat.LastSlice),
      longestSlice: read(Stat.LongestSlice),
    };
  }

  enroll<K extends Task, Own extends string = string, Given extends string = never>(
    task: K & Enrollable<Own, Given, Priority>,
    options?: OptionsFor<K, Given, Priority>,
  ): K {
    return enroll(this._core, task, options);
  }

  run<T, Given extends string = string>(
    action: (task: Task) => Outcome<T>,
    options?: TaskOptions<NoInfer<T>, Listed<Given, Priority>>,
  ): Promise<T> {
    return run(this._core, action, options);
  }

  spawn<T, Given extends string = string>(
    action: (task: Task) => Outcome<T>,
    options?: TaskOptions<NoInfer<T>, Listed<Given, Priority>>,
  ): Task<T> {
    return spawn(this._core, action, options);
  }

  map<I, R, Given extends string = string>(
    source: Source<I>,
    action: (item: I, task: Task) => Outcome<R>,
    options?: MapOptions<I, NoInfer<R>, Listed<Given, Priority>>,
  ): Results<I, R> {
    return new Results(this._core, source, is.callable(action, 'action'), options);
  }

  /**
   * Runs one slice now, and returns whether work remains for another. From inside a task it runs
   * nothing. `budget` defaults to `processLimitTime`, or to 3 when that is `'auto'`.
   */
  tick(budget?: number): boolean {
    if (budget !== undefined) is.nonNegative(budget, 'budget');
    const core = this._core;
    if (!core._loop._working) {
      // A step that awaits goes on only once the caller has returned. That time is not the step's.
      void Promise.resolve().then(() => engine.skip_to(core._handle, performance.now()));
      engine.tick(core._handle, budget, performance.now());
      core._loop._work();
    }
    return engine.has_line(core._handle);
  }

  /** For async code: goes on at once while the slice has time, else in a later frame. */
  yield<Given extends string>(options: YieldOptions<Listed<Given, Priority>> = {}): Promise<void> {
    const core = this._core;
    const own = is.checked(options, YIELD_RULES);
    const checked = { ...own, name: own.parent?.name, continuation: true } as CheckedOptions;
    const task = new Task<void>('normal', resumeCaller);
    const promise = task.promise;
    if (own.priority) core._priorities._checkMove(own.priority);
    core._insert(task, checked);
    if (!core._loop._working) core._loop._workSoon();
    core._notifyEnrolled(task, checked);
    return promise;
  }
}
