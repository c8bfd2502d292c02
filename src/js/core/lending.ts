import type { Handle } from '../engine/create.js';
import { set_linked } from '../engine/generated/engine.js';
import type { TaskRecord } from '../task/record.js';
import type { WorkLoop } from './work-loop.js';

/** Tells an engine which of its tasks wait for which, so that it can lend their slots. */
export class Lending {
  constructor(
    private readonly _handle: Handle,
    private readonly _loop: WorkLoop,
  ) {}

  _setLinked(parent: TaskRecord, child: TaskRecord, isLinked: boolean): void {
    set_linked(this._handle, parent._id, child._id, isLinked);
    // The change may have come from a task of any queue.
    this._loop._reconcile();
  }
}
