import { Deferred } from '../support/deferred.js';
import { settlePromise } from '../task/settle.js';
import { State } from '../task/state.js';
import { discardResult, type Item } from './item.js';
import { type Consumer, Mapping, type Plan } from './mapping.js';
import { isPlainArray } from './source.js';

/** Reads a whole map into an array. */
export class Collector<I, Entry> implements Consumer<I> {
  readonly _ordered: boolean;
  readonly _sink: ((item: Item<I>) => void) | undefined;
  private readonly _deferred = new Deferred<Entry[]>();
  private readonly _entries: Entry[];
  private _count = 0;
  private readonly _inInputOrder: boolean;
  /** Kept only if a failure would have to discard their results. */
  private readonly _items: Item<I>[] | undefined;
  private readonly _mapping: Mapping<I>;
  /** Taking an item pulls another, which may settle at once. The loop will see that too. */
  private _taking = false;

  constructor(
    plan: Plan<I>,
    readonly _tolerant: boolean,
    private readonly _toEntry: (item: Item<I>) => Entry,
  ) {
    const { ordered = true, buffer, discard, each } = plan._options;
    // Growing it as results come, in any order, takes a tenth of a map's time.
    this._entries = new Array<Entry>(isPlainArray(plan._source) ? plan._source.length : 0);
    this._inInputOrder = ordered;
    this._items = (discard ?? each) ? [] : undefined;
    // All results are kept anyway, so none need wait for a slow one unless a buffer was asked for.
    this._ordered = ordered && buffer !== undefined;
    this._sink = this._ordered ? undefined : (item) => this._keep(item);
    this._mapping = new Mapping(plan, this);
  }

  _collect(): Promise<Entry[]> {
    this._mapping._start();
    return this._deferred._promise;
  }

  _onChange(): void {
    if (this._taking) return;
    this._taking = true;
    for (let item; (item = this._mapping._take());) this._keep(item);
    // It stays set once the map has ended, so that it ends only once.
    if (this._mapping._whole._isSettled()) this._end();
    else this._taking = false;
  }

  private _keep(item: Item<I>): void {
    this._entries[this._inInputOrder ? item._index : this._count] = this._toEntry(item);
    this._count++;
    this._items?.push(item);
  }

  private _end(): void {
    const { _deferred: deferred, _mapping: mapping } = this;
    // The source may have shrunk since it was measured.
    this._entries.length = this._count;
    if (mapping._whole._state === State.Done) return deferred._resolve(this._entries);
    for (const item of this._items ?? []) discardResult(item);
    settlePromise(mapping._whole, deferred);
  }
}
