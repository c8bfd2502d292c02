import { Core } from '../../core/core.js';
import { enroll } from '../../core/enroll.js';
import { aPriorityList, Priorities } from '../../core/priorities.js';
import { taskDefaults } from '../../core/slot-options.js';
import { trackFor } from '../../core/trace.js';
import { forget_failed_starts } from '../../engine/generated/engine.js';
import type { MapOptions, Source } from '../../map/options.js';
import { Results } from '../../map/results.js';
import { BaseQueue, type Queue } from '../../queue.js';
import * as is from '../../support/validate.js';
import type { Listed } from '../../task/names.js';
import {
  checkOptions,
  type Enrollable,
  type OptionsFor,
  type TaskOptions,
} from '../../task/options.js';
import { Call } from '../../task/state.js';
import { Task } from '../../task/task.js';
import { WorkerExecutor } from './executor.js';
import { WORKER_POOL_RULES, type WorkerPoolOptions } from './options.js';

/** The handlers of a pool whose type was not given: any name, with any arguments. */
export type Handlers = Record<string, (...args: unknown[]) => unknown>;
export type ArgumentsOf<F> = F extends (...args: infer Args) => unknown ? Args : never;
export type ResultOf<F> = F extends (...args: never) => infer Returned
  ? Returned extends Generator<unknown, infer T, never> | AsyncGenerator<unknown, infer T, never>
    ? Awaited<T>
    : Awaited<Returned>
  : never;

const PRIORITIES = ['critical', 'essential', 'normal', 'worker', 'idle'];

/** Short, because ending a worker really does end its work. */
const DEFAULT_GRACE = 5000;

/**
 * Runs tasks in Web Workers or Node's worker threads, which start on demand. Cancelling a task keeps its worker; only when
 * `grace` runs out is the worker terminated and replaced.
 *
 * @example
 * ```ts
 * import { WorkerPool } from 'framelane';
 *
 * // In an application: import type { handlers } from './worker.js';
 * const handlers = { area: (width: number, height: number) => width * height };
 *
 * const pool = new WorkerPool<typeof handlers>({
 *   create: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
 * });
 * export const area = (width: number, height: number) => pool.run('area', [width, height]);
 * ```
 */
export class WorkerPool<Api extends object = Handlers, Priority extends string = string>
  extends BaseQueue<Priority | 'worker'>
  implements Queue
{
  /** @internal */ readonly _core: Core<WorkerExecutor>;
  /** @internal */ private readonly _defaultPriority: string;

  constructor(options: WorkerPoolOptions<Priority> = {}) {
    super();
    const settings = is.checked<WorkerPoolOptions>(options, WORKER_POOL_RULES);
    // A WorkerTask has priority 'worker', so every pool must too.
    const names = [...new Set([...(settings.priorities ?? PRIORITIES), 'worker'])];
    this._defaultPriority = names.includes('normal') ? 'normal' : 'worker';
    this._core = new Core({
      _priorities: new Priorities(aPriorityList(names, 'priorities'), settings.name),
      _track: trackFor(settings, 'WorkerPool'),
      _grace: settings.grace ?? DEFAULT_GRACE,
      _defaults: taskDefaults(settings),
      _processEvent: 'worker-task:process',
      _createExecutor: (core) => new WorkerExecutor(core, settings),
    });
  }

  enroll<K extends Task, Own extends string = string, Given extends string = never>(
    task: K & Enrollable<Own, Given, Priority | 'worker'>,
    options?: OptionsFor<K, Given, Priority | 'worker'>,
  ): K {
    return enroll(this._core, task, options);
  }

  /** Calls an exposed handler, and returns the promise of its task. */
  run<K extends keyof Api, Given extends string = string>(
    name: K,
    args: ArgumentsOf<Api[K]>,
    options?: TaskOptions<ResultOf<Api[K]>, Listed<Given, Priority | 'worker'>>,
  ): Promise<ResultOf<Api[K]>> {
    if (!Array.isArray(args)) throw is.invalid('args', 'an array', args);
    const checked = checkOptions(options);
    const task = new Task<ResultOf<Api[K]>>('worker', is.string(name, 'name') as never);
    task._priority = this._defaultPriority;
    task._value = args;
    task._setCall(Call.Spread);
    const promise = task.promise;
    this._core._submit(task, checked);
    return promise;
  }

  /**
   * Runs the handler once in every worker, present and future, before any call that is enrolled
   * later. A later `setup` of the same handler replaces it. Resolves when the live workers have run it.
   */
  setup<K extends keyof Api>(name: K, args: ArgumentsOf<Api[K]>): Promise<void> {
    this._core._checkOpen();
    if (!Array.isArray(args)) throw is.invalid('args', 'an array', args);
    this._core._executor._checkAction(is.string(name, 'name'));
    return this._core._executor._setUp(name as string, args);
  }

  /** It also forgets that workers have failed to start, so the next task tries again. */
  override terminateAll(): void {
    forget_failed_starts(this._core._handle);
    super.terminateAll();
  }

  /** Calls an exposed handler with each item, as `Pool.map` does a function. */
  map<K extends keyof Api, I extends ArgumentsOf<Api[K]>[0], Given extends string = string>(
    source: Source<I>,
    name: K,
    options?: MapOptions<I, ResultOf<Api[K]>, Listed<Given, Priority | 'worker'>>,
  ): Results<I, ResultOf<Api[K]>> {
    this._core._executor._checkAction(is.string(name, 'name'));
    return new Results(this._core, source, name, options, this._defaultPriority);
  }
}
