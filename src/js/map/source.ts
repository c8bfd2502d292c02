/** Reading the source of a `map`. */

import type { Source } from './options.js';

/** Reads an array as its own iterator would, but makes no result objects. */
class ArrayCursor<I> {
  done = false;
  value: I | undefined = undefined;
  private _index = 0;

  constructor(private readonly _array: I[]) {}

  next(): IteratorResult<I> {
    if (this._index < this._array.length) this.value = this._array[this._index++];
    else this.done = true;
    return this as IteratorResult<I>;
  }
}

export function isAsync(source: Source<unknown>): boolean {
  return Symbol.asyncIterator in Object(source);
}

export function open<I>(source: Source<I>): Iterator<I> | AsyncIterator<I> {
  if (isAsync(source)) return (source as AsyncIterable<I>)[Symbol.asyncIterator]();
  const iterable = source as Iterable<I>;
  return isPlainArray(iterable) ? new ArrayCursor(iterable) : iterable[Symbol.iterator]();
}

export function isPlainArray<I>(source: Source<I>): source is I[] {
  return Array.isArray(source) && source[Symbol.iterator] === Array.prototype.values;
}
