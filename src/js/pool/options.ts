import { SLOT_RULES, type SlotOptions } from '../core/slot-options.js';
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
  weighted?: boolean | undefined;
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
export interface PoolOptions<Priority = string> extends SlotOptions<Priority> {
  /** Most tasks under way at once. Default 6. `'auto'` learns, for each partition, how much its server takes. */
  concurrency?: number | 'auto' | undefined;
  /** Most tasks of one `partition` under way at once. */
  partitionConcurrency?: number | undefined;
  /** The most `weight` under way at once. A heavier task runs alone. */
  maxWeight?: number | undefined;
  /** A priority that has been passed over for this long gets the next start. Default `Infinity`: strict order. */
  maxWait?: number | undefined;
  /** Past this many waiting tasks, adding one throws a `RangeError`. */
  maxWaiting?: number | undefined;
  /** Every start passes all of these. */
  rate?: Rate | Rate[] | undefined;
  /** Pools of this name, in every tab and worker of the origin, share one `concurrency`. */
  shared?: string | undefined;
}

const aLimit = is.numeric(
  '"auto", or a whole number from 1',
  (limit) => limit >= 1 && Math.floor(limit) === limit,
);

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

/** @internal */
export function checkRates(value: unknown, name: string): Rate | Rate[] {
  return Array.isArray(value)
    ? Array.from(value, (rate) => checkRate(rate, name))
    : checkRate(value, name);
}

/** @internal */
export const POOL_RULES: is.Rules<PoolOptions> = is.merged(
  {
    concurrency: (value: unknown, name: string) => (value === 'auto' ? value : aLimit(value, name)),
    partitionConcurrency: is.count,
    maxWeight: is.positive,
    maxWait: is.nonNegative,
    maxWaiting: is.count,
    rate: checkRates,
    shared: is.string,
  },
  SLOT_RULES,
);
