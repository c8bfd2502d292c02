import type { Core } from '../core/core.js';
import { LocalExecutor } from '../core/local-executor.js';
import type { Task } from '../task/task.js';
import { SharedSlots } from './shared-slots.js';

/** Calls actions in microtasks, and holds the locks of a pool that is shared. */
export class PoolExecutor extends LocalExecutor {
  readonly _shared: SharedSlots | undefined;

  constructor(core: Core, shared: string | undefined) {
    super(core);
    this._shared = shared === undefined ? undefined : new SharedSlots(core, shared);
  }

  _reconcile(): void {
    this._shared?._reconcile();
  }

  protected override _whyRefused(task: Task): Error {
    return this._shared?._denial ?? super._whyRefused(task);
  }
}
