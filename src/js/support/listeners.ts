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
  /** Each listener's number in the order of adding, negated if it is to be called once. */
  private readonly _byEvent: Record<string, Map<Listener, number> | undefined> = {};
  private _added = 0;

  constructor(private readonly _events: string[]) {}

  _add(event: string, listener: Listener, once: boolean): void {
    callable(listener, 'listener');
    this._remove(event, listener);
    const number = ++this._added;
    (this._byEvent[event] ??= new Map()).set(listener, once ? -number : number);
  }

  _remove(event: string, listener: Listener): void {
    if (!this._events.includes(event)) oneOf(...this._events)(event, 'event');
    this._byEvent[event]?.delete(listener);
  }

  /** Returns whether anyone was listening. Listeners that are added meanwhile are not called. */
  _emit(event: string, ...args: unknown[]): boolean {
    const listeners = this._byEvent[event];
    if (!listeners?.size) return false;
    const last = this._added;
    for (const [listener, number] of listeners) {
      if (Math.abs(number) > last) break;
      if (number < 0) listeners.delete(listener);
      guard(listener, ...(args as never));
    }
    return true;
  }
}
