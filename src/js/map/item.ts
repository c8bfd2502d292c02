import type { TaskPriority } from '../task/names.js';
import { Task } from '../task/task.js';

/** What an item reports to. */
export interface ItemOwner<I> {
  _itemStarted(): void;
  _itemSettled(item: Item<I>): boolean;
}

/** The task for one item of a `map`. */
export class Item<I> extends Task {
  _started = false;

  constructor(
    priority: TaskPriority,
    action: unknown,
    private readonly _owner: ItemOwner<I>,
    readonly _input: I,
    /** Its place in the source. */
    readonly _index: number,
    /** Its place in the window. */
    readonly _seat: number,
  ) {
    // Only a worker task may be made with a handler's name.
    super('worker', action as () => unknown);
    this._priority = priority;
  }

  override _invoke(): unknown {
    const outcome = (this._action as (input: I, task: Task) => unknown)(this._input, this);
    if (!this._started) {
      this._started = true;
      this._owner._itemStarted();
    }
    return outcome;
  }

  override _arguments(): unknown[] {
    return [this._input];
  }

  override _onSettled(): boolean {
    return this._owner._itemSettled(this);
  }
}
