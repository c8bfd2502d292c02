import type { Core } from '../core/core.js';
import type { Context } from '../support/context.js';
import { guard, report } from '../support/report.js';
import { cancelAll } from '../task/cancel.js';
import { cancelIfStale, link } from '../task/links.js';
import type { TaskPriority } from '../task/names.js';
import { checkOptions, TASK_RULES } from '../task/options.js';
import type { CheckedOptions } from '../task/record.js';
import { announce, setOutcome } from '../task/settle.js';
import { State } from '../task/state.js';
import { discardResult, Item, type ItemOwner, origins } from './item.js';
import type { CheckedMapOptions, Source } from './options.js';
import { isAsync, open } from './source.js';
import { Whole } from './whole.js';
import { Window } from './window.js';

/** A `map` as it was asked for. */
export interface Plan<I> {
  _core: Core;
  _source: Source<I>;
  _action: unknown;
  _priority: TaskPriority;
  _options: CheckedMapOptions<I>;
  /** That of the call, whoever reads the results. */
  _context: Context | undefined;
}

/** What reads the results of a map. */
export interface Consumer<I> {
  /** Whether the map carries on past an item that fails. */
  readonly _tolerant: boolean;
  readonly _ordered: boolean;
  /** Takes each item of an unordered map as it settles, so that none is left to `_take`. */
  readonly _sink?: (item: Item<I>) => void;
  /** There may be something to `_take`, or the map has ended. */
  _onChange(): void;
}

/** A `map` under way: it turns the source into tasks as the engine's window makes room. */
export class Mapping<I> implements ItemOwner<I> {
  readonly _whole: Whole;
  private readonly _window: Window<I>;
  /** Items that were next to be handed on when the map failed, last first. */
  private readonly _leftovers: Item<I>[] = [];
  private readonly _itemOptions: CheckedOptions | undefined;
  private readonly _isAsync: boolean;
  private _iterator: Iterator<I> | AsyncIterator<I> | undefined = undefined;
  private _exhausted = false;
  private _pulling = false;
  private _pulled = 0;
  private _done = 0;
  private _failed = 0;

  constructor(
    private readonly _plan: Plan<I>,
    private readonly _consumer: Consumer<I>,
  ) {
    const { _core: core, _source: source, _options: options } = _plan;
    const { signal, parent, buffer, each, delay } = options;
    // The signal cancels the map as a whole, so its items need not each listen to it.
    const forItems = Object.entries(options).filter(
      ([name]) => name in TASK_RULES && name !== 'signal',
    );
    this._itemOptions = forItems.length ? Object.fromEntries(forItems) : undefined;
    this._isAsync = isAsync(source);
    const priority = core._priorities._resolve(_plan._priority, options);
    const eager = !!(each || delay || core._executor._looksAhead?.(priority, this._isAsync));
    this._window = new Window(core._handle, _consumer._ordered, buffer, eager);
    this._whole = new Whole(core, priority, () => this._windDown());
    if (_plan._context) this._whole._context = _plan._context;
    link(this._whole, { signal, parent, priority: options.priority });
  }

  _start(): void {
    cancelIfStale(this._whole, this._plan._options);
    this._fill();
    this._consumer._onChange();
  }

  /** The next settled item to hand on. */
  _take(): Item<I> | undefined {
    if (this._whole._isSettled()) return this._leftovers.pop();
    const item = this._window._take();
    if (item) this._fill();
    return item;
  }

  /** The results are no longer wanted. */
  _leave(): void {
    this._whole.abort();
    for (const item of this._leftovers.splice(0)) discardResult(item);
  }

  _onItemStarted(): void {
    if (this._whole._isSettled()) return;
    this._window._start();
    this._fill();
  }

  _onItemSettled(item: Item<I>): boolean {
    if (this._whole._isSettled()) return false;
    const { _window: window, _consumer: consumer } = this;
    const succeeded = item._state === State.Done;
    if (!item._started) window._start();
    item._started = true;
    if (succeeded) this._done++;
    else this._failed++;
    const goesOn = succeeded || consumer._tolerant;
    if (goesOn) {
      window._settle(item, !!consumer._sink);
      consumer._sink?.(item);
    }
    if (this._plan._options.onProgress) this._reportProgress();
    if (goesOn) this._fill();
    else this._end(item._state, item._outcome());
    if (window._hasOutput()) consumer._onChange();
    return true;
  }

  private _fill(): void {
    if (!this._window._hasRoom() || this._pulling) return;
    const context = this._plan._context;
    if (context) context.runInAsyncScope(() => this._pull(), this);
    else this._pull();
  }

  private _pull(): void {
    const { _window: window, _whole: whole } = this;
    this._pulling = true;
    try {
      while (window._hasRoom() && !this._exhausted && !whole._isSettled()) {
        const next = (this._iterator ??= open(this._plan._source)).next();
        if (this._isAsync) return this._awaitItem(next);
        this._accept(next as IteratorResult<I>);
      }
    } catch (error) {
      this._sourceFailed(error);
    }
    this._pulling = false;
    if (this._exhausted && window._isEmpty()) this._end(State.Done);
  }

  private _awaitItem(next: IteratorResult<I> | Promise<IteratorResult<I>>): void {
    Promise.resolve(next)
      .then((result) => this._accept(result))
      .then(undefined, (error: unknown) => this._sourceFailed(error))
      .then(() => {
        this._pulling = false;
        this._fill();
        this._consumer._onChange();
      }, report);
  }

  private _accept(next: IteratorResult<I>): void {
    if (next.done) return void (this._exhausted = true);
    const input = next.value;
    const origin = this._isAsync ? origins.get(next) : undefined;
    if (this._whole._isSettled()) return discardResult(origin);
    const { _core: core, _action: action, _priority: priority, _options: options } = this._plan;
    const item = new Item(options.priority ?? priority, action, this, input, this._pulled++);
    item._origin = origin;
    this._window._insert(item);
    try {
      const own = options.each && checkOptions(options.each(input));
      if (item._isSettled()) return;
      core._submit(item, own ? { ...this._itemOptions, ...own } : this._itemOptions);
    } catch (error) {
      if (item._isSettled()) return report(error);
      setOutcome(item, State.Failed, error);
      announce(item);
    }
  }

  private _sourceFailed(error: unknown): void {
    this._exhausted = true;
    // Both stages of a pipeline have been cancelled, each with a reason of its own.
    if (this._whole._state === State.Aborted && (error as Error)?.name === 'AbortError') return;
    this._end(State.Failed, error);
  }

  private _reportProgress(): void {
    const { length, size } = this._plan._source as { length?: number; size?: number };
    const total = this._exhausted ? this._pulled : (length ?? size);
    guard(this._plan._options.onProgress, { done: this._done, failed: this._failed, total });
  }

  private _end(state: State, value?: unknown): void {
    const whole = this._whole;
    if (!whole._isSettled()) {
      setOutcome(whole, state, value);
      announce(whole);
    } else if (state === State.Failed && value !== whole._value) {
      report(value);
    }
  }

  private _windDown(): void {
    const { _whole: whole, _window: window } = this;
    // Results from before a failure are still wanted. After a cancellation they are stale.
    if (whole._state === State.Failed)
      for (let item; (item = window._take());) this._leftovers.push(item);
    this._leftovers.reverse();
    const rest = window._close();
    cancelAll(rest, whole._state === State.Aborted ? whole._outcome() : undefined);
    for (const item of rest) discardResult(item);
    if (!this._exhausted) this._closeSource();
    this._consumer._onChange();
  }

  private _closeSource(): void {
    // In a microtask, because a generator that cancels its own map cannot be closed as it runs.
    Promise.resolve()
      .then(() => (this._iterator ?? open(this._plan._source)).return?.())
      .then(undefined, report);
  }
}
