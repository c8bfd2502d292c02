import type { Handle } from '../engine/create.js';
import { Field } from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';

/** Gives each partition name a number for the engine, and reuses those of partitions that are empty. */
export class Partitions {
  private readonly _numbers = new Map<string, number>();
  private readonly _free: number[] = [];
  /** Sweeping when the names have doubled costs O(1) a name. */
  private _sweepAt = 0;

  constructor(
    private readonly _handle: Handle,
    concurrency: number,
  ) {
    engine.set_partition_concurrency(_handle, concurrency);
  }

  /** Gives the task that is being enrolled that partition. */
  _draft(name: string): void {
    let number = this._numbers.get(name);
    if (number === undefined) {
      if (this._numbers.size >= this._sweepAt) this._sweep();
      number = this._free.pop() ?? this._numbers.size;
      this._numbers.set(name, number);
    }
    engine.draft_field(this._handle, Field.Group, number);
  }

  private _sweep(): void {
    for (const [name, number] of this._numbers) {
      if (engine.uses_partition(this._handle, number)) continue;
      this._numbers.delete(name);
      this._free.push(number);
    }
    this._sweepAt = 2 * this._numbers.size + 64;
  }
}
