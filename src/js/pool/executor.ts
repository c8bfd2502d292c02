import type { Core } from '../core/core.js';
import { LocalExecutor } from '../core/local-executor.js';
import type { CheckedOptions } from '../task/record.js';
import type { Task } from '../task/task.js';
import type { PoolOptions } from './options.js';
import { Partitions } from './partitions.js';
import { SharedSlots } from './shared-slots.js';

/** Calls actions in microtasks, and holds the names and locks behind a pool's gates. */
export class PoolExecutor extends LocalExecutor {
  readonly _shared: SharedSlots | undefined;
  private readonly _partitions: Partitions | undefined;

  constructor(core: Core, { partitionConcurrency: limit, shared }: PoolOptions) {
    super(core);
    this._partitions = limit ? new Partitions(core._handle, limit) : undefined;
    this._shared = shared === undefined ? undefined : new SharedSlots(core, shared);
  }

  _draft(_: Task, { partition }: CheckedOptions): void {
    if (partition !== undefined) this._partitions?._draft(partition);
  }

  _reconcile(): void {
    this._shared?._reconcile();
  }
}
