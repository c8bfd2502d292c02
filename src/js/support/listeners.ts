import { report } from './report.js';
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

/** @internal The listeners of one emitter. */
export class Listeners {
  /** It is replaced and never changed, so a listener may add or remove others. */
  private _entries: { _event: string; _listener: Listener; _once: boolean }[] = [];

  constructor(private readonly _events: string[]) {}

  _add(event: string, listener: Listener, once: boolean): void {
    callable(listener, 'listener');
    this._remove(event, listener);
    this._entries = this._entries.concat({ _event: event, _listener: listener, _once: once });
  }

  _remove(event: string, listener: Listener): void {
    if (!this._events.includes(event)) oneOf(...this._events)(event, 'event');
    this._entries = this._entries.filter(
      (entry) => entry._event !== event || entry._listener !== listener,
    );
  }

  /** Returns whether anyone was listening. */
  _emit(event: string, ...args: unknown[]): boolean {
    let heard = false;
    for (const entry of this._entries) {
      const listener = entry._listener;
      if (entry._event !== event || (entry._once && !this._entries.includes(entry))) continue;
      heard = true;
      if (entry._once) this._remove(event, listener);
      try {
        listener(...(args as never));
      } catch (error) {
        report(error);
      }
    }
    return heard;
  }
}
