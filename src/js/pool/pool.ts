import { Core } from '../core/core.js';
import { enroll, run, spawn } from '../core/enroll.js';
import { Lending } from '../core/lending.js';
import { Partitions } from '../core/partitions.js';
import type { LocalQueue } from '../local-queue.js';
import type { MapOptions, Source } from '../map/options.js';
import { Results } from '../map/results.js';
import { BaseQueue } from '../queue.js';
import type { Outcome } from '../support/outcome.js';
import * as is from '../support/validate.js';
import { LOCAL_PRIORITIES, Priorities } from '../core/priorities.js';
import { DEFAULT_GRACE, taskDefaults } from '../core/slot-options.js';
import * as engine from '../engine/generated/engine.js';
import type { Listed, LocalPriority } from '../task/names.js';
import type { Enrollable, OptionsFor, TaskOptions } from '../task/options.js';
import type { Task } from '../task/task.js';
import { PoolExecutor } from './executor.js';
import { checkRates, POOL_RULES, type PoolOptions, type Rate } from './options.js';

/**
 * A sliding window over async work, with rate limits and retries. It does not wait for frames.
 *
 * @example
 * ```ts
 * import { Pool } from 'framelane';
 *
 * const pool = new Pool({ concurrency: 2, rate: { limit: 10, per: 1000 } });
 * const urls = ['data:,one', 'data:,two', 'data:,three'];
 * const texts = pool.map(urls, async (url, { signal }) => (await fetch(url, { signal })).text());
 * console.log(await texts.toArray());
 * ```
 */
export class Pool<Priority extends string = LocalPriority>
  extends BaseQueue<Priority>
  implements LocalQueue
{
  /** @internal */ readonly _core: Core<PoolExecutor>;
  /** @internal */ private _concurrency = 0;
  /** @internal */ private _maxWeight = Infinity;
  /** @internal */ private _rate: Rate | Rate[] | undefined = undefined;

  constructor(options: PoolOptions<Priority> | PoolOptions = {}) {
    super();
    const settings = is.checked<PoolOptions>(options, POOL_RULES);
    this._core = new Core({
      _priorities: new Priorities(settings.priorities ?? LOCAL_PRIORITIES),
      _grace: settings.grace ?? DEFAULT_GRACE,
      _defaults: taskDefaults(settings),
      _createExecutor: (core) => new PoolExecutor(core, settings.shared),
    });
    const { _core: core } = this;
    core._lending = new Lending(core._handle, core._loop);
    const limit = settings.partitionConcurrency;
    if (limit) core._partitions = new Partitions(core._handle, limit);
    this.concurrency = settings.concurrency ?? 6;
    if (settings.maxWeight) this.maxWeight = settings.maxWeight;
    if (settings.rate) this.rate = settings.rate;
  }

  /** Most tasks under way at once. Lowering it cancels nothing. */
  get concurrency(): number {
    return this._concurrency;
  }

  set concurrency(concurrency: number) {
    this._core._executor._shared?._resize(concurrency);
    this._concurrency = is.count(concurrency, 'concurrency');
    engine.set_concurrency(this._core._handle, concurrency);
    this._core._reconcile();
  }

  /** The most `weight` under way at once, or `Infinity`. Lowering it cancels nothing. */
  get maxWeight(): number {
    return this._maxWeight;
  }

  set maxWeight(limit: number) {
    this._maxWeight = is.positive(limit, 'maxWeight');
    engine.set_max_weight(this._core._handle, limit);
    this._core._reconcile();
  }

  /** Recent starts count against a new rate. A waiting task that now weighs too much fails. */
  get rate(): Rate | Rate[] | undefined {
    return this._rate;
  }

  set rate(rate: Rate | Rate[] | undefined) {
    this._rate = rate === undefined ? rate : checkRates(rate, 'rate');
    engine.clear_rates(this._core._handle);
    for (const { limit, per, weighted = false } of [this._rate ?? []].flat()) {
      engine.add_rate(this._core._handle, limit, per, weighted);
    }
    this._core._reconcile();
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
}
