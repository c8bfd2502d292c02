/**
 * The least front that keeps ranked jobs in framelane's engine: no tasks, stages or checks, and a
 * callback that throws leaves it half changed.
 */
import { Field, LINGER, NONE } from '../../src/js/engine/generated/constants.ts';
import * as engine from '../../src/js/engine/generated/engine.js';
import { ensureWasm } from '../../src/js/engine/inline.ts';

export class ThinGroup<Item> {
  readonly #handle: number;
  readonly #rank: (item: Item) => number;
  /** By the engine's id. */
  readonly #items: (Item | undefined)[] = [];
  readonly #jobs = new Map<string | number, { id: number; view: number }>();
  #view = 0;

  constructor(rank: (item: Item) => number) {
    ensureWasm();
    this.#handle = engine.create(1, Infinity);
    this.#rank = rank;
  }

  /** Returns how many jobs then wait. */
  update(items: Item[], keyOf: (item: Item) => string | number): number {
    const view = ++this.#view;
    for (const item of items) {
      const key = keyOf(item);
      const job = this.#jobs.get(key);
      if (job) {
        job.view = view;
        engine.set_rank(this.#handle, job.id, this.#rank(item));
      } else {
        this.#jobs.set(key, { id: this.#enroll(item), view });
      }
    }
    for (const [key, job] of this.#jobs) {
      if (this.#jobs.size === items.length) break;
      if (job.view === view) continue;
      this.#jobs.delete(key);
      this.#remove(job.id);
    }
    return engine.waiting(this.#handle, 0);
  }

  rerankAndTake(): Item {
    const [handle, items, rank] = [this.#handle, this.#items, this.#rank];
    for (let id = 0; id < items.length; id++) {
      const item = items[id];
      if (item) engine.set_rank(handle, id, rank(item));
    }
    let step;
    while ((step = engine.poll(handle, NONE, 0)) === LINGER);
    return this.#remove(step >> 4);
  }

  #enroll(item: Item): number {
    engine.draft_field(this.#handle, Field.Rank, this.#rank(item));
    const id = engine.enroll_draft(this.#handle, 0) >> 1;
    this.#items[id] = item;
    return id;
  }

  #remove(id: number): Item {
    const item = this.#items[id] as Item;
    this.#items[id] = undefined;
    engine.finish(this.#handle, id);
    return item;
  }
}
