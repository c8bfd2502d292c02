import { NONE } from '../engine/generated/constants.js';
import { Partitions } from './partitions.js';
import { LocalQueue } from '../queue/local-queue.js';
import { LOCAL_PRIORITIES } from '../queue/priorities.js';
import {
  DEFAULT_GRACE,
  defaultTerms,
  SLOT_RULES,
  type SlotOptions,
} from '../queue/slot-options.js';
import { MAX_SHARED_SLOTS, SharedSlots } from './shared-slots.js';
import type { Terms } from '../task/options.js';
import * as is from '../support/validate.js';

/**
 * No stretch of `per` ms, wherever it begins, holds more than `limit` starts (or weight).
 *
 * @example
 * ```ts
 * import { Pool, type Rate } from 'framelane';
 *
 * const requests: Rate = { limit: 500, per: 60_000 };
 * const tokens: Rate = { limit: 200_000, per: 60_000, weighted: true };
 * await new Pool({ rate: [requests, tokens] }).run(async () => 'reply', { weight: 1200 });
 * ```
 */
export interface Rate {
  limit: number;
  per: number;
  /** Whether a start counts as the task's `weight`, and not as 1. */
  weighted?: boolean;
}

/**
 * The limits of a `Pool`.
 *
 * @example
 * ```ts
 * import { Pool } from 'framelane';
 *
 * const pool = new Pool({ concurrency: 12, partitionConcurrency: 4, timeout: 10_000, retry: 3 });
 * await pool.run(async () => 'tile', { partition: 'a.example.com' });
 * ```
 */
export interface PoolOptions extends SlotOptions {
  /** Most tasks under way at once. Default 6. */
  concurrency?: number;
  /** Most tasks of one `partition` under way at once. */
  partitionConcurrency?: number;
  /** Every start passes all of these. */
  rate?: Rate | Rate[];
  /** Pools of this name, in every tab and worker of the origin, share one `concurrency`. */
  shared?: string;
}

const RATE_RULES: is.Rules<Rate> = {
  limit: is.positive,
  per: is.numeric('finite, and more than 0', (per) => per > 0 && per < Infinity),
  weighted: is.boolean,
};

function checkRate(value: unknown, name: string): Rate {
  const rate = is.checked(value, RATE_RULES, ['limit', 'per'], `${name}.`);
  if (!rate.weighted) is.count(rate.limit, `${name}.limit`);
  return rate;
}

function checkRates(value: unknown, name: string): Rate | Rate[] {
  return Array.isArray(value)
    ? Array.from(value, (rate) => checkRate(rate, name))
    : checkRate(value, name);
}

const POOL_RULES: is.Rules<PoolOptions> = {
  concurrency: is.count,
  partitionConcurrency: is.count,
  rate: checkRates,
  shared: is.string,
  ...SLOT_RULES,
};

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
export class Pool extends LocalQueue {
  /** @internal */ private _concurrency = 0;
  /** @internal */ private _rate: Rate | Rate[] | undefined = undefined;
  /** @internal */ private readonly _partitions: Partitions | undefined;
  /** @internal */ private readonly _shared: SharedSlots | undefined;

  constructor(options: PoolOptions = {}) {
    const settings = is.checked(options, POOL_RULES);
    const { concurrency = 6, partitionConcurrency, shared } = settings;
    super(settings.priorities ?? LOCAL_PRIORITIES, settings.grace ?? DEFAULT_GRACE);
    this._defaults = defaultTerms(settings);
    this._partitions = partitionConcurrency
      ? new Partitions(this._engine, partitionConcurrency)
      : undefined;
    this._shared = shared === undefined ? undefined : new SharedSlots(this, shared);
    this.concurrency = concurrency;
    if (settings.rate) this.rate = settings.rate;
  }

  /** Most tasks under way at once. Lowering it cancels nothing. */
  get concurrency(): number {
    return this._concurrency;
  }

  set concurrency(concurrency: number) {
    const rule = this._shared ? is.countUpTo(MAX_SHARED_SLOTS) : is.count;
    this._engine.set_concurrency((this._concurrency = rule(concurrency, 'concurrency')));
    this._reconcile();
  }

  /** Recent starts count against a new rate. A waiting task that now weighs too much fails. */
  get rate(): Rate | Rate[] | undefined {
    return this._rate;
  }

  set rate(rate: Rate | Rate[] | undefined) {
    this._rate = rate === undefined ? rate : checkRates(rate, 'rate');
    this._engine.clear_rates();
    for (const { limit, per, weighted = false } of [this._rate ?? []].flat()) {
      this._engine.add_rate(limit, per, weighted);
    }
    this._reconcile();
  }

  /** @internal */
  _looksAhead(): boolean {
    return false;
  }

  /** @internal */
  protected override _groupOf({ partition }: Terms): number {
    return partition === undefined ? NONE : (this._partitions?._numberOf(partition) ?? NONE);
  }

  /** @internal */
  protected override _settleUp(): void {
    this._shared?._reconcile(this._concurrency);
    super._settleUp();
  }
}
