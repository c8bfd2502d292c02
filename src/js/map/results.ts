import type { Core } from '../core/core.js';
import { captureContext } from '../support/context.js';
import * as is from '../support/validate.js';
import type { TaskPriority } from '../task/names.js';
import { State } from '../task/state.js';
import { Collector } from './collector.js';
import type { Item } from './item.js';
import type { Plan } from './mapping.js';
import { type CheckedMapOptions, MAP_RULES, type Source } from './options.js';
import { Reader, ResultIterator } from './reader.js';

const iterable = is.satisfying('iterable', (value) => {
  const source = Object(value) as object;
  return Symbol.iterator in source || Symbol.asyncIterator in source;
});

/**
 * The results of a `map`, to be read once. Nothing runs until they are asked for.
 * Leaving the loop, or the first failure, cancels the rest and closes the source.
 *
 * @example
 * ```ts
 * import { Pool } from 'framelane';
 *
 * const pool = new Pool();
 * const doubled = pool.map([1, 2, 3], async (n) => n * 2);
 * for await (const text of pool.map(doubled, async (n) => `${n}`)) console.log(text);
 * ```
 */
export class Results<I, R> implements AsyncIterable<R> {
  /** @internal */ private _plan: Plan<I> | undefined;

  /** @internal */
  constructor(
    core: Core,
    source: Source<I>,
    action: unknown,
    options: unknown = {},
    priority: TaskPriority = 'normal',
  ) {
    iterable(source, 'source');
    const checked = is.checked(options, MAP_RULES) as CheckedMapOptions<I>;
    core._checkOpen();
    core._priorities._laneOf(core._priorities._resolve(priority, checked));
    this._plan = {
      _core: core,
      _source: source,
      _action: action,
      _priority: priority,
      _options: checked,
      _context: captureContext?.(),
    };
  }

  /** Every result. Rejects with the first failure. */
  toArray(): Promise<R[]> {
    return new Collector(this._claim(), false, resultOf<R>)._collect();
  }

  /** Every outcome, with its item. Carries on past failures. */
  settled(): Promise<(PromiseSettledResult<R> & { item: I })[]> {
    return new Collector(this._claim(), true, outcomeOf<I, R>)._collect();
  }

  /** Hands on each result as its turn comes. */
  [Symbol.asyncIterator](): AsyncIterableIterator<R> {
    return new ResultIterator(new Reader<I, R>(this._claim()));
  }

  /** @internal Vue makes proxies only of objects without one. */
  get [Symbol.toStringTag](): string {
    return 'Results';
  }

  /** @internal */
  private _claim(): Plan<I> {
    const plan = this._plan;
    if (!plan) throw new TypeError('the results of a map can be read only once');
    plan._core._checkOpen();
    this._plan = undefined;
    return plan;
  }
}

function resultOf<R>(item: { _value: unknown }): R {
  return item._value as R;
}

function outcomeOf<I, R>(item: Item<I>): PromiseSettledResult<R> & { item: I } {
  return item._state === State.Done
    ? { status: 'fulfilled', value: item._value as R, item: item._input }
    : { status: 'rejected', reason: item._outcome(), item: item._input };
}
