import type { Handle } from '../engine/create.js';
import { Field, UNNAMED } from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';

/** Gives each partition name a number for the engine, and reuses those that it has no more use for. */
export class Partitions {
  readonly _numbers = new Map<string, number>();
  private readonly _free: number[] = [];
  /** Sweeping when the names have doubled costs O(1) a name. */
  private _sweepAt = 0;

  constructor(private readonly _handle: Handle) {}

  /** Gives the task that is being enrolled that partition. */
  _draft(name: string): void {
    engine.draft_field(this._handle, Field.Group, this._numberOf(name));
  }

  _numberOf(name: string): number {
    let number = this._numbers.get(name);
    if (number === undefined) {
      if (this._numbers.size >= this._sweepAt) this._sweep();
      number = this._free.pop() ?? UNNAMED + 1 + this._numbers.size;
      this._numbers.set(name, number);
    }
    return number;
  }

  private _sweep(): void {
    const now = performance.now();
    for (const [name, number] of this._numbers) {
      if (!engine.forget_partition(this._handle, number, now)) continue;
      this._numbers.delete(name);
      this._free.push(number);
    }
    this._sweepAt = 2 * this._numbers.size + 64;
  }
}
