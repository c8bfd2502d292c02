import type { Camera } from './camera.ts';
import type { Layer } from './geometry.ts';
import { CELL_SIZE, gridAround, sameGrid, type Grid } from './grid.ts';
import type { Runner } from './runners.ts';
import { Sheet } from './sheet.ts';

/** A small picture of the whole world lies under the rest, for ground that was never in view. */
const OVERVIEW: Grid = { scale: 4 * CELL_SIZE, column: 0, row: 0, columns: 4, rows: 4 };

/** A zoom makes every cell stale in every frame. Each plan gets this long to show something. */
const ZOOM_PATIENCE = 150;

/** The wait after a failure. It doubles with each one in a row. */
const FIRST_RETRY_DELAY = 1000;
const LONGEST_RETRY_DELAY = 8000;

/** Keeps the sheets up with the camera: when the view moves on, it drops the old work. */
export class Renderer {
  readonly tally = { cancelled: 0, pending: 0 };
  /** Why the last try failed, until a cell is drawn again. */
  failure: string | undefined;
  readonly #camera: Camera;
  readonly #overview: Sheet;
  readonly #sheets: Sheet[];
  #runner: Runner;
  #plan: { grid: Grid; time: number } | undefined;
  #retryAt: number | undefined;
  #retryDelay = FIRST_RETRY_DELAY;

  constructor(parent: Element, camera: Camera, runner: Runner) {
    this.#camera = camera;
    this.#runner = runner;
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
    this.#dropPlan();
    this.#runner = runner;
    // One runner's failure says nothing about the other.
    this.#retryAt = this.failure = undefined;
  }

  redraw(layer: Layer): void {
    this.#dropPlan();
    this.#sheets.find((sheet) => sheet.layer === layer)?.invalidate();
  }

  /** Call once per frame. */
  update(): void {
    for (const sheet of [this.#overview, ...this.#sheets]) sheet.follow();

    if (this.#retryAt !== undefined) {
      if (performance.now() < this.#retryAt) return;
      this.#retryAt = undefined;
      this.#runner.restart();
    }

    const grid = gridAround(this.#camera);
    if (!this.#needsPlan(grid)) return;
    this.#runner.terminate();
    this.#request(this.#overview, OVERVIEW);
    for (const sheet of this.#sheets) this.#request(sheet, grid);
    this.#plan = { grid, time: performance.now() };
  }

  #dropPlan(): void {
    this.#runner.terminate();
    this.#plan = undefined;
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
        .then(() => this.#onDrawn())
        .catch((error: unknown) => {
          if (error instanceof DOMException && error.name === 'AbortError') this.tally.cancelled++;
          else this.#onFailure(error);
        })
        .finally(() => this.tally.pending--);
    }
  }

  #onDrawn(): void {
    if (this.#retryAt !== undefined) return;
    this.failure = undefined;
    this.#retryDelay = FIRST_RETRY_DELAY;
  }

  #onFailure(error: unknown): void {
    if (this.#retryAt !== undefined) return;
    this.failure = error instanceof Error ? error.message : String(error);
    this.#retryAt = performance.now() + this.#retryDelay;
    this.#retryDelay = Math.min(2 * this.#retryDelay, LONGEST_RETRY_DELAY);
    this.#dropPlan();
  }
}
