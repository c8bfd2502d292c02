import type { Core } from '../core/core.js';
import type { Ending, Executor } from '../core/executor.js';
import { LocalExecutor } from '../core/local-executor.js';
import type { StepKind } from '../engine/generated/constants.js';
import type { CheckedOptions } from '../task/record.js';
import type { Task } from '../task/task.js';
import type { PoolOptions } from './options.js';
import { Partitions } from './partitions.js';
import { SharedSlots } from './shared-slots.js';

/** Calls actions in microtasks, and holds the names and locks behind a pool's gates. */
export class PoolExecutor implements Executor {
  readonly _shared: SharedSlots | undefined;
  private readonly _partitions: Partitions | undefined;
  private readonly _local: LocalExecutor;

  constructor(core: Core, { partitionConcurrency: limit, shared }: PoolOptions) {
    this._local = new LocalExecutor(core);
    this._partitions = limit ? new Partitions(core._handle, limit) : undefined;
    this._shared = shared === undefined ? undefined : new SharedSlots(core, shared);
  }

  _perform(kind: StepKind, id: number): Ending {
    return this._local._perform(kind, id);
  }

  _draft(_: Task, { partition }: CheckedOptions): void {
    if (partition !== undefined) this._partitions?._draft(partition);
  }

  _reconcile(): void {
    this._shared?._reconcile();
  }
}
