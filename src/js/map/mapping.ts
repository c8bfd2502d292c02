import { HAS_EXIT, HAS_ROOM, VACANT, WINDOW_FLAG_BITS } from '../engine/generated/constants.js';
import { MapWindow } from '../engine/generated/engine.js';
import type { Queue } from '../queue/queue.js';
import { guard, report } from '../support/report.js';
import { cancelAll } from '../task/cancel.js';
import { catchUp, link } from '../task/links.js';
import type { TaskPriority } from '../task/names.js';
import { TASK_RULES, type Terms, toTerms } from '../task/options.js';
import { isCancellation } from '../task/reasons.js';
import { announce, fix } from '../task/settle.js';
import { State } from '../task/state.js';
import { Task } from '../task/task.js';
import { discardResult, Item, type ItemOwner, origins } from './item.js';
import type { MapTerms, Source } from './options.js';

/** A `map` as it was asked for. */
export interface Plan<I> {
  _queue: Queue;
  _source: Source<I>;
  _action: unknown;
  _priority: TaskPriority;
  _terms: MapTerms<I>;
}

/** A `map` under way: it turns the source into tasks as the engine's window makes room. */
export class Mapping<I> implements ItemOwner<I> {
  /**
   * Stands for the whole map, to its signal, its parent and `terminate`. It is never enrolled.
   * It is fixed as done, failed or cancelled when there will be no more items.
   */
  readonly _whole: Task;
  private readonly _window: MapWindow;
  /** What the window said after its last move. */
  private _flags = HAS_ROOM | VACANT;
  private readonly _seats: (Item<I> | undefined)[] = [];
  /** Items that were next to be handed on when the map failed, last first. */
  private _leftovers: Item<I>[] = [];
  private readonly _itemTerms: Terms | undefined;
  private readonly _isAsync: boolean;
  private _iterator: Iterator<I> | AsyncIterator<I> | undefined;
  private _exhausted = false;
  private _pulling = false;
  private _pulled = 0;
  private _done = 0;
  private _failed = 0;

  constructor(
    private readonly _plan: Plan<I>,
    ordered: boolean,
    /** Whether the map carries on past an item that fails. */
    private readonly _tolerant: boolean,
    /** Called when there may be something to `take`, or the map has ended. */
    private readonly _onChange: () => void,
    /** Takes each item of an unordered map as it settles, so that none is left to `take`. */
    private readonly _sink?: (item: Item<I>) => void,
  ) {
    const { _queue: queue, _source: source, _terms: terms } = _plan;
    const { signal, buffer, each } = terms;
    // The signal cancels the map as a whole, so its items need not each listen to it.
    const forItems = Object.entries(terms).filter(
      ([name]) => name in TASK_RULES && name !== 'signal',
    );
    this._itemTerms = forItems.length ? Object.fromEntries(forItems) : undefined;
    this._isAsync = Symbol.asyncIterator in Object(source);
    const priority = queue._priorityFor(_plan._priority, terms);
    const eager = !!(each ?? terms.delay) || queue._looksAhead(priority, this._isAsync);
    this._window = new MapWindow(queue._engine, ordered, buffer, eager);
    this._whole = new Task(priority, () => {}).on('abort', () => this._windDown());
    this._whole._inherits = (priority) => queue._canInherit(priority);
    link(this._whole, { signal, parent: terms.parent, priority: terms.priority });
    queue._maps.add(this._whole);
  }

  _start(): void {
    catchUp(this._whole, this._plan._terms);
    this._fill();
    this._onChange();
  }

  /** The next settled item to hand on. */
  _take(): Item<I> | undefined {
    if (this._whole._isSettled()) return this._leftovers.pop();
    const item = this._unseat();
    if (item) this._fill();
    return item;
  }

  /** The results are no longer wanted. */
  _leave(): void {
    this._whole.abort();
    for (const item of this._leftovers.splice(0)) discardResult(item);
  }

  _itemStarted(): void {
    if (this._whole._isSettled()) return;
    this._flags = this._window.start();
    this._fill();
  }

  _itemSettled(item: Item<I>): boolean {
    if (this._whole._isSettled()) return false;
    const succeeded = item._state === State.Done;
    if (!item._started) this._flags = this._window.start();
    item._started = true;
    if (succeeded) this._done++;
    else this._failed++;
    const goesOn = succeeded || this._tolerant;
    if (goesOn) this._offer(item);
    this._reportProgress();
    if (goesOn) this._fill();
    else this._end(item._state, item._outcome());
    if (this._flags & HAS_EXIT) this._onChange();
    return true;
  }

  private _offer(item: Item<I>): void {
    if (this._sink) {
      this._flags = this._window.pass(item._seat);
      this._seats[item._seat] = undefined;
      this._sink(item);
    } else {
      this._flags = this._window.settle(item._seat);
    }
  }

  private _unseat(): Item<I> | undefined {
    if (!(this._flags & HAS_EXIT)) return undefined;
    const seat = (this._flags = this._window.take()) >> WINDOW_FLAG_BITS;
    const item = this._seats[seat];
    this._seats[seat] = undefined;
    return item;
  }

  private _fill(): void {
    if (this._flags & HAS_ROOM && !this._pulling && !this._whole._isSettled()) this._pull();
  }

  private _pull(): void {
    this._pulling = true;
    try {
      while (!this._exhausted && !this._whole._isSettled() && this._flags & HAS_ROOM) {
        const next = (this._iterator ??= this._open()).next();
        if (this._isAsync) return this._awaitItem(next);
        this._accept(next as IteratorResult<I>);
      }
    } catch (error) {
      this._sourceFailed(error);
    }
    this._pulling = false;
    if (this._exhausted && !this._whole._isSettled() && this._flags & VACANT) this._end(State.Done);
  }

  private _open(): Iterator<I> | AsyncIterator<I> {
    const source = this._plan._source as Iterable<I> & AsyncIterable<I>;
    return this._isAsync ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
  }

  private _awaitItem(next: IteratorResult<I> | Promise<IteratorResult<I>>): void {
    Promise.resolve(next)
      .then((result) => this._accept(result))
      .then(undefined, (error: unknown) => this._sourceFailed(error))
      .then(() => {
        this._pulling = false;
        this._fill();
        this._onChange();
      }, report);
  }

  private _accept(next: IteratorResult<I>): void {
    if (next.done) return void (this._exhausted = true);
    const input = next.value;
    const origin = this._isAsync ? origins.get(next) : undefined;
    if (this._whole._isSettled()) return discardResult(origin);
    const { _queue: queue, _action: action, _priority: priority, _terms: terms } = this._plan;
    const seat = (this._flags = this._window.seat()) >> WINDOW_FLAG_BITS;
    const item = new Item(terms.priority ?? priority, action, this, input, this._pulled++, seat);
    item._origin = origin;
    this._seats[seat] = item;
    try {
      const own = terms.each && toTerms(terms.each(input));
      if (!item._isSettled())
        queue._submit(item, own ? { ...this._itemTerms, ...own } : this._itemTerms);
    } catch (error) {
      if (item._isSettled()) return report(error);
      fix(item, State.Failed, error);
      announce(item);
    }
  }

  private _sourceFailed(error: unknown): void {
    this._exhausted = true;
    this._end(isCancellation(error) ? State.Aborted : State.Failed, error);
  }

  private _reportProgress(): void {
    const { onProgress } = this._plan._terms;
    if (!onProgress) return;
    const { length, size } = this._plan._source as { length?: number; size?: number };
    const total = this._exhausted ? this._pulled : (length ?? size);
    guard(onProgress, { done: this._done, failed: this._failed, total });
  }

  private _end(state: State, value?: unknown): void {
    if (this._whole._isSettled()) {
      if (state === State.Failed && value !== this._whole._value) report(value);
      return;
    }
    fix(this._whole, state, value);
    if (state !== State.Aborted) this._windDown();
    // Whoever reads the results is told of a failure.
    announce(this._whole.on('error', () => {}));
  }

  private _windDown(): void {
    const { _whole: whole, _seats: seats } = this;
    this._plan._queue._maps.delete(whole);
    // Results from before a failure are still wanted. After a cancellation they are stale.
    if (whole._state === State.Failed)
      for (let item; (item = this._unseat());) this._leftovers.push(item);
    this._leftovers.reverse();
    this._window.free();
    const rest = seats.splice(0);
    cancelAll(rest, whole._state === State.Aborted ? whole._value : undefined);
    for (const item of rest) discardResult(item);
    if (!this._exhausted) this._closeSource();
    this._onChange();
  }

  private _closeSource(): void {
    // In a microtask, because a generator that cancels its own map cannot be closed as it runs.
    Promise.resolve()
      .then(() => (this._iterator ?? this._open()).return?.())
      .then(undefined, report);
  }
}
