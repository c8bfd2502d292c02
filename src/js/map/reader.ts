import { Deferred } from '../support/deferred.js';
import { report } from '../support/report.js';
import { State } from '../task/state.js';
import { type Item, origins } from './item.js';
import { type Consumer, Mapping, type Plan } from './mapping.js';

const END: IteratorReturnResult<undefined> = { done: true, value: undefined };

/** A call of `next` that has yet to be answered. */
interface Request extends Deferred {
  _next?: Request;
}

/** Hands on the results of a map one at a time, as they are asked for. */
export class Reader<I, R> implements Consumer<I> {
  readonly _tolerant = false;
  readonly _ordered: boolean;
  private readonly _mapping: Mapping<I>;
  private _first: Request | undefined = undefined;
  private _last: Request | undefined = undefined;
  /** Taking an item pulls another, which may settle at once. The loop will see that too. */
  private _answering = false;
  /** The loop has been left, or has been given the failure. */
  private _ended = false;
  /** No more requests can come. */
  private _dropped = false;

  constructor(plan: Plan<I>) {
    this._ordered = plan._options.ordered ?? true;
    this._mapping = new Mapping(plan, this);
    this._mapping._start();
  }

  _request(): Promise<IteratorResult<R>> {
    const request = new Deferred<IteratorResult<R>>();
    if (this._last) this._last._next = request;
    else this._first = request;
    this._last = request;
    this._onChange();
    return request._promise;
  }

  _leave(): void {
    const whole = this._mapping._whole;
    // The loop was left before it came to the failure.
    if (!this._ended && whole._state === State.Failed) report(whole._value);
    this._ended = true;
    this._mapping._leave();
  }

  /** Leaves, once the requests so far have been answered. */
  _drop(): void {
    this._dropped = true;
    this._onChange();
  }

  _onChange(): void {
    if (this._answering) return;
    this._answering = true;
    while (this._first && this._answer(this._first)) {
      this._first = this._first._next;
      if (!this._first) this._last = undefined;
    }
    if (this._dropped && !this._first) this._leave();
    this._answering = false;
  }

  /** Returns false if the answer is not known yet. */
  private _answer(request: Request): boolean {
    const item = this._mapping._take();
    const whole = this._mapping._whole;
    if (item) request._resolve(toResult(item));
    else if (!whole._isSettled()) return false;
    else if (this._ended || whole._state === State.Done) request._resolve({ ...END });
    else {
      this._ended = true;
      request._reject(whole._outcome());
    }
    return true;
  }
}

/** A queue holds its maps, so nothing else would end one whose iterator has been dropped. */
const iterators = /* @__PURE__ */ new FinalizationRegistry<WeakRef<{ _drop(): void }>>((reader) =>
  reader.deref()?._drop(),
);

/** The application's end of a reader. Its methods work apart from it, and then keep it alive. */
export class ResultIterator<R> implements AsyncIterableIterator<R> {
  constructor(private readonly _reader: Pick<Reader<unknown, R>, '_request' | '_leave' | '_drop'>) {
    // Weakly, or a map whose action can reach its iterator would keep its queue for ever.
    iterators.register(this, new WeakRef(_reader));
  }

  readonly next = (): Promise<IteratorResult<R>> => this._reader._request();

  readonly return = (): Promise<IteratorResult<R>> => {
    this._reader._leave();
    return Promise.resolve({ ...END });
  };

  /** Vue makes proxies only of objects without one. */
  get [Symbol.toStringTag](): string {
    return 'Results Iterator';
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}

function toResult<I>(item: Item<I>): IteratorResult<unknown> {
  const result = { done: false, value: item._value };
  if (item._lazy?._options?.discard) origins.set(result, item);
  return result;
}
