import type { Handle } from '../engine/create.js';
import {
  HAS_NO_ITEMS,
  HAS_OUTPUT,
  HAS_ROOM,
  WINDOW_FLAG_BITS,
} from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';
import type { Item } from './item.js';

/** The items of a map that have been pulled and not handed on. The engine says how they move. */
export class Window<I> {
  private readonly _number: number;
  private readonly _items: (Item<I> | undefined)[] = [];
  /** What the engine said after the last move. */
  private _flags = HAS_ROOM | HAS_NO_ITEMS;

  constructor(
    private readonly _handle: Handle,
    ordered: boolean,
    buffer: number | undefined,
    eager: boolean,
  ) {
    this._number = engine.open_window(_handle, ordered, buffer, eager);
  }

  _hasRoom(): boolean {
    return !!(this._flags & HAS_ROOM);
  }

  _hasOutput(): boolean {
    return !!(this._flags & HAS_OUTPUT);
  }

  _isEmpty(): boolean {
    return !!(this._flags & HAS_NO_ITEMS);
  }

  _insert(item: Item<I>): void {
    this._flags = engine.insert_item(this._handle, this._number);
    this._items[(item._key = this._flags >> WINDOW_FLAG_BITS)] = item;
  }

  /** An item has stopped waiting for its first attempt. */
  _start(): void {
    this._flags = engine.start_item(this._handle, this._number);
  }

  /** If it has been `handedOn` already, the item leaves the window. */
  _settle(item: Item<I>, handedOn: boolean): void {
    this._flags = engine.settle_item(this._handle, this._number, item._key, handedOn);
    if (handedOn) this._items[item._key] = undefined;
  }

  /** The next settled item to hand on. */
  _take(): Item<I> | undefined {
    if (!this._hasOutput()) return undefined;
    this._flags = engine.take_item(this._handle, this._number);
    const key = this._flags >> WINDOW_FLAG_BITS;
    const item = this._items[key];
    this._items[key] = undefined;
    return item;
  }

  /** Returns the items that were left. No move may follow. */
  _close(): (Item<I> | undefined)[] {
    engine.close_window(this._handle, this._number);
    return this._items.splice(0);
  }
}
