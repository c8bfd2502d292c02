import type { Queue } from '../queue/queue.js';
import { report } from '../support/report.js';
import type { TaskPriority } from '../task/names.js';
import { State } from '../task/state.js';
import type { Task } from '../task/task.js';
import * as is from '../support/validate.js';
import { discardResult, type Item, origins } from './item.js';
import { Mapping, type Plan } from './mapping.js';
import { MAP_RULES, type MapOptions, type MapTerms, type Source } from './options.js';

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
    queue: Queue,
    source: Source<I>,
    action: unknown,
    options: MapOptions<I> = {},
    priority: TaskPriority = 'normal',
  ) {
    iterable(source, 'source');
    const terms = is.checked(options, MAP_RULES) as MapTerms<I>;
    queue._checkOpen();
    queue._laneOf(queue._priorityFor(priority, terms));
    this._plan = {
      _queue: queue,
      _source: source,
      _action: action,
      _priority: priority,
      _terms: terms,
    };
  }

  /** Every result. Rejects with the first failure. */
  toArray(): Promise<R[]> {
    return this._collect(false, (item) => item._value as R);
  }

  /** Every outcome, with its item. Carries on past failures. */
  settled(): Promise<(PromiseSettledResult<R> & { item: I })[]> {
    return this._collect(true, (item) =>
      item._state === State.Done
        ? { status: 'fulfilled', value: item._value as R, item: item._input }
        : { status: 'rejected', reason: item._outcome(), item: item._input },
    );
  }

  /** Hands on each result as its turn comes. */
  [Symbol.asyncIterator](): AsyncIterableIterator<R> {
    const plan = this._claim();
    const readers: [
      resolve: (result: IteratorResult<R>) => void,
      reject: (error: unknown) => void,
    ][] = [];
    let ended = false;
    const serve = serially(() => {
      for (let reader; (reader = readers[0]); readers.shift()) {
        const item = mapping._take();
        const { _whole: whole } = mapping;
        if (item) reader[0](handOn(item));
        else if (!whole._isSettled()) return;
        else if (ended || whole._state === State.Done) reader[0]({ done: true, value: undefined });
        else {
          ended = true;
          reader[1](whole._outcome());
        }
      }
    });
    const mapping = new Mapping(plan, plan._terms.ordered ?? true, false, serve);
    mapping._start();
    return {
      next: () =>
        new Promise((resolve, reject) => {
          readers.push([resolve, reject]);
          serve();
        }),
      return: () => {
        // The loop was left before it came to the failure.
        if (!ended && mapping._whole._state === State.Failed) report(mapping._whole._value);
        ended = true;
        mapping._leave();
        return Promise.resolve({ done: true, value: undefined });
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  /** @internal */
  private _collect<Entry>(tolerant: boolean, toEntry: (item: Item<I>) => Entry): Promise<Entry[]> {
    const plan = this._claim();
    const { ordered = true, buffer, discard, each } = plan._terms;
    const entries: Entry[] = [];
    // Kept only if a failure would have to discard their results.
    const items: Item<I>[] = [];
    let ended = false;
    let onEnd: (state: State) => void;
    const promise = new Promise<Entry[]>((resolve, reject) => {
      onEnd = (state) => {
        if (state === State.Done) return resolve(entries);
        if (state === State.Aborted) promise.catch(() => {});
        for (const item of items) discardResult(item);
        reject(mapping._whole._outcome());
      };
    });
    const keep = (item: Item<I>) => {
      entries[ordered ? item._index : entries.length] = toEntry(item);
      if (discard ?? each) items.push(item);
    };
    const gather = serially(() => {
      for (let item; (item = mapping._take());) keep(item);
      if (ended || !mapping._whole._isSettled()) return;
      ended = true;
      onEnd(mapping._whole._state);
    });
    // All results are kept anyway, so none need wait for a slow one unless a buffer was asked for.
    const inTurn = ordered && buffer !== undefined;
    const mapping = new Mapping(plan, inTurn, tolerant, gather, inTurn ? undefined : keep);
    mapping._start();
    return promise;
  }

  /** @internal */
  private _claim(): Plan<I> {
    const plan = this._plan;
    if (!plan) throw new TypeError('the results of a map can be read only once');
    plan._queue._checkOpen();
    this._plan = undefined;
    return plan;
  }
}

/** Taking an item pulls another, which may settle at once. `drain` loops, so it will see that too. */
function serially(drain: () => void): () => void {
  let draining = false;
  return () => {
    if (draining) return;
    draining = true;
    drain();
    draining = false;
  };
}

function handOn<R>(item: Task): IteratorResult<R> {
  const result = { done: false, value: item._value as R };
  if (item._extras?._terms?.discard) origins.set(result, item);
  return result;
}
