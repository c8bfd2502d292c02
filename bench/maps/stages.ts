/** The fetching and drawing that every loader schedules, and a count of each. */
import { expectCount } from '../harness/check.ts';
import { range, seededRandom } from '../harness/numbers.ts';
import type { TileRecord } from '../workers/plan.ts';
import { LATENCY } from './plan.ts';
import type { Tile } from './trip.ts';

const VERTICES_PER_STEP = 1000;

export interface Archive {
  records: TileRecord[];
  bytes: ArrayBuffer;
}

export class Stages {
  readonly started = { requests: 0, drawings: 0 };
  readonly #archive: Archive;
  readonly #latencies: number[];
  readonly #onDrawn: (tile: Tile) => void;

  constructor(archive: Archive, onDrawn: (tile: Tile) => void) {
    const random = seededRandom();
    const { least, most } = LATENCY;
    this.#archive = archive;
    this.#latencies = range(archive.records.length).map(() => least + random() * (most - least));
    this.#onDrawn = onDrawn;
  }

  /** Like `fetch`, it stops at once on an abort. */
  fetch(tile: Tile, signal?: AbortSignal): Promise<ArrayBuffer> {
    this.started.requests++;
    const index = this.#indexOf(tile);
    const { start, end } = this.#archive.records[index];
    return new Promise((resolve, reject) => {
      const arrive = () => resolve(this.#archive.bytes.slice(start, end));
      const timer = setTimeout(arrive, this.#latencies[index]);
      signal?.addEventListener('abort', () => {
        clearTimeout(timer);
        reject(signal.reason as Error);
      });
    });
  }

  /** Builds the path but does not paint it, which without a GPU would swamp all else. */
  *draw(tile: Tile, coordinates: Int16Array): Generator<void, void> {
    this.started.drawings++;
    const expected = this.#archive.records[this.#indexOf(tile)].coordinates;
    expectCount(`coordinates of tile ${tile.key}`, coordinates.length, expected);
    const path = new Path2D();
    for (let vertex = 0; 2 * vertex < coordinates.length; vertex++) {
      path.lineTo(coordinates[2 * vertex], coordinates[2 * vertex + 1]);
      if ((vertex + 1) % VERTICES_PER_STEP === 0) yield;
    }
    this.#onDrawn(tile);
  }

  /** The fixtures cover less than a trip does, so they repeat across the map. */
  #indexOf({ zoom, x, y }: Tile): number {
    return (x * 7 + y + zoom * 31) % this.#archive.records.length;
  }
}
