import { guard } from './report.js';
import { callable, oneOf } from './validate.js';

/**
 * The events of a task or a queue. A listener that throws is reported, and the others still run.
 *
 * @example
 * ```ts
 * import { TaskManager } from 'framelane';
 *
 * new TaskManager().on('task:error', (error, task) => console.warn(task.name, error));
 * ```
 */
export interface Emitter<Events extends Record<string, unknown[]>> {
  /** Calls `listener` each time that `event` happens. */
  on<K extends keyof Events>(event: K, listener: (...args: Events[K]) => void): this;
  /** Calls `listener` the next time that `event` happens. */
  once<K extends keyof Events>(event: K, listener: (...args: Events[K]) => void): this;
  /** Removes a listener that `on` or `once` added. */
  off<K extends keyof Events>(event: K, listener: (...args: Events[K]) => void): this;
}

type Listener = (...args: never) => void;

/** @internal The listeners of one emitter. Adding, removing and calling one each take O(1). */
export class Listeners {
  /** Most emitters are tasks with one listener, so the first to be added needs no table. */
  private _first: Listener | undefined = undefined;
  private _firstEvent = '';
  private _firstOnce = false;
  /** Each later listener's number in the order of adding, negated if it is to be called once. */
  private _later: Record<string, Map<Listener, number> | undefined> | undefined = undefined;
  private _added = 0;

  constructor(private readonly _events: string[]) {}

  _add(event: string, listener: Listener, once: boolean): void {
    callable(listener, 'listener');
    this._remove(event, listener);
    const number = ++this._added;
    if (number === 1) [this._first, this._firstEvent, this._firstOnce] = [listener, event, once];
    else ((this._later ??= {})[event] ??= new Map()).set(listener, once ? -number : number);
  }

  _remove(event: string, listener: Listener): void {
    if (!this._events.includes(event)) oneOf(...this._events)(event, 'event');
    if (event === this._firstEvent && listener === this._first) this._first = undefined;
    this._later?.[event]?.delete(listener);
  }

  _has(event: string): boolean {
    return (event === this._firstEvent && !!this._first) || !!this._later?.[event]?.size;
  }

  /** Returns whether anyone was listening. Listeners that are added meanwhile are not called. */
  _emit(event: string, ...args: unknown[]): boolean {
    const first = event === this._firstEvent && this._first;
    const later = this._later?.[event];
    const last = this._added;
    if (first) {
      if (this._firstOnce) this._first = undefined;
      guard(first, ...(args as never));
    }
    if (!later?.size) return !!first;
    for (const [listener, number] of later) {
      if (Math.abs(number) > last) break;
      if (number < 0) later.delete(listener);
      guard(listener, ...(args as never));
    }
    return true;
  }
}
