import { guard } from '../support/report.js';
import type { TaskPriority } from '../task/names.js';
import { State } from '../task/state.js';
import { Task } from '../task/task.js';

/** What an item reports to. */
export interface ItemOwner<I> {
  _onItemStarted(): void;
  _onItemSettled(item: Item<I>): boolean;
}

/** The item behind each iterator result whose value has to be discarded if it is never used. */
export const origins = new WeakMap<object, Task>();

/** The task for one item of a `map`. */
export class Item<I> extends Task {
  _started = false;
  /** What the window knows it by. */
  _key = 0;
  /** The item of an earlier map that made the input, until the action has received it. */
  _origin: Task | undefined = undefined;

  constructor(
    priority: TaskPriority,
    action: unknown,
    private readonly _owner: ItemOwner<I>,
    readonly _input: I,
    /** Its place in the source. */
    readonly _index: number,
  ) {
    // Only a worker task may be made with a handler's name.
    super('worker', action as () => unknown);
    this._priority = priority;
  }

  override _invoke(): unknown {
    this._origin = undefined;
    try {
      return (this._action as (input: I, task: Task) => unknown)(this._input, this._forAction());
    } finally {
      if (!this._started) {
        this._started = true;
        this._owner._onItemStarted();
      }
    }
  }

  override _arguments(): unknown[] {
    // Until it starts, they are only being measured.
    if (this._state === State.Running) this._origin = undefined;
    return [this._input];
  }

  override _onSettled(): boolean {
    if (this._origin) discardResult(this._origin);
    return this._owner._onItemSettled(this);
  }
}

export function discardResult(item: Task | undefined): void {
  if (item?._state === State.Done) guard(item._lazy?._options?.discard, item._value);
}
