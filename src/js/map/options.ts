import { TASK_RULES, type TaskOptions } from '../task/options.js';
import type { CheckedOptions } from '../task/record.js';
import * as is from '../support/validate.js';

/**
 * Where the items of a `map` come from. It may be endless.
 *
 * @example
 * ```ts
 * import { Pool, type Source } from 'framelane';
 *
 * function* pages(): Source<number> {
 *   for (let page = 1; ; page++) yield page;
 * }
 * for await (const page of new Pool().map(pages(), async (page) => page)) if (page === 3) break;
 * ```
 */
export type Source<I> = Iterable<I> | AsyncIterable<I>;

/**
 * The options of a `map`. Those of `TaskOptions` apply to every item.
 *
 * @example
 * ```ts
 * import { Pool } from 'framelane';
 *
 * const lengths = new Pool().map(['a', 'bb'], async (text) => text.length, {
 *   each: (text) => ({ weight: text.length }),
 *   onProgress: ({ done, total }) => console.log(`${done} of ${total}`),
 * });
 * await lengths.toArray();
 * ```
 */
export interface MapOptions<I, R = unknown, Priority = string> extends TaskOptions<R, Priority> {
  /** Default true: results come in input order. */
  ordered?: boolean | undefined;
  /** Most items pulled but not yet handed on. Default: 1,024, or 16 per slot if that is more. */
  buffer?: number | undefined;
  /** Options that depend on the item: its weight, partition, transfer list. */
  each?: ((item: I) => TaskOptions<R, Priority>) | undefined;
  /** Called as each item settles. `total` is known for a source with a `length` or a `size`. */
  onProgress?: ((progress: { done: number; failed: number; total?: number }) => void) | undefined;
}

/** @internal */
export type CheckedMapOptions<I> = CheckedOptions & Omit<MapOptions<I>, keyof TaskOptions>;

/** @internal */
export const MAP_RULES: is.Rules<MapOptions<never>> = is.merged(
  {
    ordered: is.boolean,
    buffer: is.count,
    each: is.callable,
    onProgress: is.callable,
  },
  TASK_RULES,
);
