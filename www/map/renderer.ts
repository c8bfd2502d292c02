import type { Camera } from './camera.ts';
import { CELL_SIZE, gridAround, sameGrid, type Grid } from './grid.ts';
import type { Runner } from './runners.ts';
import { Sheet } from './sheet.ts';

/** A small picture of the whole world lies under the rest, for ground that was never in view. */
const OVERVIEW: Grid = { scale: 4 * CELL_SIZE, column: 0, row: 0, columns: 4, rows: 4 };

/** A zoom makes every cell stale in every frame. Each plan gets this long to show something. */
const ZOOM_PATIENCE = 150;

/** Keeps the sheets up with the camera: when the view moves on, it drops the old work. */
export class Renderer {
  readonly tally = { drawn: 0, cancelled: 0, pending: 0 };
  readonly #camera: Camera;
  readonly #overview: Sheet;
  readonly #sheets: Sheet[];
  readonly #onError: (error: unknown) => void;
  #runner: Runner;
  #plan: { grid: Grid; time: number } | undefined;

  constructor(parent: Element, camera: Camera, runner: Runner, onError: (error: unknown) => void) {
    this.#camera = camera;
    this.#runner = runner;
    this.#onError = onError;
    this.#overview = new Sheet('coastlines', camera, parent);
    this.#sheets = (['coastlines', 'detail', 'labels'] as const).map(
      (layer) => new Sheet(layer, camera, parent),
    );
  }

  get busy(): boolean {
    return this.tally.pending > 0 || this.#plan?.grid.scale !== this.#camera.scale;
  }

  /** Hands what is left to draw to another runner. */
  use(runner: Runner): void {
    this.#runner.terminate();
    this.#runner = runner;
    this.#plan = undefined;
  }

  /** Call once per frame. */
  update(): void {
    for (const sheet of [this.#overview, ...this.#sheets]) sheet.follow();

    const grid = gridAround(this.#camera);
    if (!this.#needsPlan(grid)) return;
    this.#runner.terminate();
    this.#request(this.#overview, OVERVIEW);
    for (const sheet of this.#sheets) this.#request(sheet, grid);
    this.#plan = { grid, time: performance.now() };
  }

  #needsPlan(grid: Grid): boolean {
    if (!this.#plan) return true;
    if (grid.scale === this.#plan.grid.scale) return !sameGrid(grid, this.#plan.grid);
    return performance.now() - this.#plan.time > ZOOM_PATIENCE;
  }

  #request(sheet: Sheet, grid: Grid): void {
    for (const cell of sheet.missingFrom(grid)) {
      this.tally.pending++;
      this.#runner
        .run({ layer: sheet.layer, cell, draw: (geometry) => sheet.draw(grid, cell, geometry) })
        .then(() => this.tally.drawn++)
        .catch((error: unknown) => {
          if (error instanceof DOMException && error.name === 'AbortError') this.tally.cancelled++;
          else this.#onError(error);
        })
        .finally(() => this.tally.pending--);
    }
  }
}
