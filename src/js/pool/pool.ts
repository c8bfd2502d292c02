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
import { trackFor } from '../core/trace.js';
import { UNNAMED } from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';
import { queueLabel } from '../task/label.js';
import type { Listed, LocalPriority } from '../task/names.js';
import type { Enrollable, OptionsFor, TaskOptions } from '../task/options.js';
import type { Task } from '../task/task.js';
import { PoolExecutor } from './executor.js';
import { checkRates, POOL_RULES, type PoolOptions, type Rate } from './options.js';

/**
 * How one partition of a `Pool` stands.
 *
 * @example
 * ```ts
 * import { Pool, type PartitionStatus } from 'framelane';
 *
 * const pool = new Pool({ concurrency: 'auto' });
 * await pool.run(async () => 'tile', { partition: 'a.example.com' });
 * const partitions: PartitionStatus[] = pool.partitions;
 * console.log(partitions[0]?.limit); // 6
 * ```
 */
export interface PartitionStatus {
  /** The tasks that were given no partition have none. */
  name: string | undefined;
  /** How many of its tasks may be under way: with `'auto'`, what has been learned so far. */
  limit: number;
  /** How many wait or are under way. */
  tasks: number;
  /** How much longer it backs off, or 0. */
  backOff: number;
}

/**
 * A sliding window over async work, with rate limits and retries. It does not wait for frames.
 *
 * @example
 * ```ts
 * import { Pool } from 'framelane';
 *
 * const pool = new Pool({ concurrency: 2, rate: { limit: 10, per: 1000 } });
 * const files = [new Blob(['one']), new Blob(['two']), new Blob(['three'])];
 * console.log(await pool.map(files, (file) => file.text()).toArray());
 * ```
 */
export class Pool<Priority extends string = LocalPriority>
  extends BaseQueue<Priority>
  implements LocalQueue
{
  /** @internal */ readonly _core: Core<PoolExecutor>;
  /** @internal */ readonly _partitions: Partitions;
  /** @internal */ private readonly _maxWaiting: number | undefined;
  /** @internal */ private _concurrency: number | 'auto' = 0;
  /** @internal */ private _partitionConcurrency: number | undefined = undefined;
  /** @internal */ private _maxWeight = Infinity;
  /** @internal */ private _rate: Rate | Rate[] | undefined = undefined;

  constructor(options: PoolOptions<Priority> | PoolOptions = {}) {
    super();
    const settings = is.checked<PoolOptions>(options, POOL_RULES);
    this._core = new Core({
      _priorities: new Priorities(settings.priorities ?? LOCAL_PRIORITIES, settings.name),
      _track: trackFor(settings, 'Pool'),
      _grace: settings.grace ?? DEFAULT_GRACE,
      _defaults: taskDefaults(settings),
      _createExecutor: (core) => new PoolExecutor(core, settings.shared),
    });
    const { _core: core } = this;
    core._lending = new Lending(core._handle, core._loop);
    core._partitions = this._partitions = new Partitions(core._handle);
    const { partitionConcurrency, maxWait = Infinity, maxWaiting } = settings;
    if (maxWait < Infinity) engine.set_max_wait(core._handle, maxWait);
    if ((this._maxWaiting = maxWaiting)) engine.set_max_waiting(core._handle, maxWaiting);
    if (partitionConcurrency) this.partitionConcurrency = partitionConcurrency;
    this.concurrency = settings.concurrency ?? 6;
    if (settings.maxWeight) this.maxWeight = settings.maxWeight;
    if (settings.rate) this.rate = settings.rate;
  }

  /** Most tasks under way at once, or `'auto'`. Lowering it cancels nothing. */
  get concurrency(): number | 'auto' {
    return this._concurrency;
  }

  set concurrency(concurrency: number | 'auto') {
    const { _core: core } = this;
    const isAuto = POOL_RULES.concurrency(concurrency, 'concurrency') === 'auto';
    core._executor._shared?._resize(concurrency);
    if (isAuto !== (this._concurrency === 'auto')) engine.set_learning(core._handle, isAuto);
    engine.set_concurrency(core._handle, isAuto ? Infinity : (concurrency as number));
    core._attempts._areObserved ||= isAuto;
    this._concurrency = concurrency;
    core._reconcile();
  }

  /** Most tasks of one `partition` under way at once, if that is limited. Lowering it cancels nothing. */
  get partitionConcurrency(): number | undefined {
    return this._partitionConcurrency;
  }

  set partitionConcurrency(limit: number | undefined) {
    this._partitionConcurrency =
      limit === undefined ? limit : is.count(limit, 'partitionConcurrency');
    engine.set_partition_concurrency(this._core._handle, limit ?? Infinity);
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

  /** The partitions that it knows of: those with tasks, and some that have lately had any. */
  get partitions(): PartitionStatus[] {
    const [handle, now] = [this._core._handle, performance.now()];
    const known: [string | undefined, number][] = [...this._partitions._numbers];
    if (this._concurrency === 'auto' && (!known.length || engine.tasks_in(handle, UNNAMED)))
      known.push([undefined, UNNAMED]);
    return known.map(([name, number]) => ({
      name,
      limit: engine.limit_of(handle, number),
      tasks: engine.tasks_in(handle, number),
      backOff: engine.held_for(handle, number, now),
    }));
  }

  /**
   * The server is overloaded: starts nothing there for that long, retries included, and lowers an
   * `'auto'` limit. Without a `partition`, that is the whole pool.
   */
  backOff(duration: number, options: { partition?: string | undefined } = {}): void {
    const { partition } = is.checked<typeof options>(options, { partition: is.string });
    is.finite(duration, 'duration');
    const number = partition === undefined ? partition : this._partitions._numberOf(partition);
    engine.hold(this._core._handle, number, duration, performance.now());
    this._core._reconcile();
  }

  enroll<K extends Task, Own extends string = string, Given extends string = never>(
    task: K & Enrollable<Own, Given, Priority>,
    options?: OptionsFor<K, Given, Priority>,
  ): K {
    this._checkRoom();
    return enroll(this._core, task, options);
  }

  run<T, Given extends string = string>(
    action: (task: Task) => Outcome<T>,
    options?: TaskOptions<NoInfer<T>, Listed<Given, Priority>>,
  ): Promise<T> {
    this._checkRoom();
    return run(this._core, action, options);
  }

  spawn<T, Given extends string = string>(
    action: (task: Task) => Outcome<T>,
    options?: TaskOptions<NoInfer<T>, Listed<Given, Priority>>,
  ): Task<T> {
    this._checkRoom();
    return spawn(this._core, action, options);
  }

  map<I, R, Given extends string = string>(
    source: Source<I>,
    action: (item: I, task: Task) => Outcome<R>,
    options?: MapOptions<I, NoInfer<R>, Listed<Given, Priority>>,
  ): Results<I, R> {
    return new Results(this._core, source, is.callable(action, 'action'), options);
  }

  /** @internal */
  _checkRoom(): void {
    if (!this._maxWaiting || !engine.is_crowded(this._core._handle)) return;
    const problem = `already has ${this._maxWaiting} waiting tasks (maxWaiting)`;
    throw new RangeError(`${queueLabel(this.name)} ${problem}`);
  }
}
