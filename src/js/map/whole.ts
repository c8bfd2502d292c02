import type { Core } from '../core/core.js';
import type { Dependent } from '../core/dependents.js';
import type { Cancellation } from '../task/cancel.js';
import type { TaskPriority } from '../task/names.js';
import { Task } from '../task/task.js';

/**
 * Stands for a whole map, to its signal, its parent and `terminate`. It is never enrolled, and it
 * settles when there will be no more items.
 */
export class Whole extends Task implements Dependent {
  constructor(
    private readonly _core: Core,
    priority: TaskPriority,
    private readonly _onEnd: () => void,
  ) {
    super(priority, _onEnd);
    _core._dependents.add(this);
  }

  _withdraw(priority: TaskPriority, cancellation: Cancellation): void {
    if (priority === this._priority) cancellation._withdrawAll([this]);
  }

  override _inherits(priority: TaskPriority): boolean {
    return this._core._priorities._canInherit(priority);
  }

  /** Whoever reads the results is told of a failure. */
  override _onSettled(): boolean {
    this._core._dependents.delete(this);
    this._onEnd();
    return true;
  }
}
