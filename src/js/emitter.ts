import { report } from './report.js';
import { callable, oneOf } from './validate.js';

type Listener = (...args: never) => void;

/** Each list is replaced and never changed, so a listener may add or remove others. */
export type Listeners = Map<PropertyKey, { listener: Listener; once: boolean }[]>;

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
export abstract class Emitter<Events extends Record<string, unknown[]>> {
  /** Calls `listener` each time that `event` happens. */
  on<K extends keyof Events>(event: K, listener: (...args: Events[K]) => void): this {
    return this._listen(event, listener, false);
  }

  /** Calls `listener` the next time that `event` happens. */
  once<K extends keyof Events>(event: K, listener: (...args: Events[K]) => void): this {
    return this._listen(event, listener, true);
  }

  /** Removes a listener that `on` or `once` added. */
  off<K extends keyof Events>(event: K, listener: (...args: Events[K]) => void): this {
    remove(this._listenersFor(event), event, listener);
    return this;
  }

  /** @internal The table is made on first use. */
  abstract _listenerTable(): Listeners;

  /** @internal */
  abstract _eventNames(): string[];

  /** @internal */
  private _listen(event: PropertyKey, listener: Listener, once: boolean): this {
    callable(listener, 'listener');
    const listeners = this._listenersFor(event);
    remove(listeners, event, listener);
    listeners.set(event, [...(listeners.get(event) ?? []), { listener, once }]);
    return this;
  }

  /** @internal */
  private _listenersFor(event: PropertyKey): Listeners {
    const names = this._eventNames();
    if (!names.includes(event as string)) oneOf(...names)(event, 'event');
    return this._listenerTable();
  }
}

function remove(listeners: Listeners, event: PropertyKey, listener: Listener): void {
  const rest = listeners.get(event)?.filter((entry) => entry.listener !== listener);
  if (rest?.length) listeners.set(event, rest);
  else listeners.delete(event);
}

/** Returns whether anyone was listening. */
export function emit(listeners: Listeners | undefined, event: string, ...args: unknown[]): boolean {
  const entries = listeners?.get(event);
  if (!listeners || !entries) return false;
  for (const { listener, once } of entries) {
    if (once) remove(listeners, event, listener);
    try {
      listener(...(args as never));
    } catch (error) {
      report(error);
    }
  }
  return true;
}
