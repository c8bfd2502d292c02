import { context2d } from '../shared/dom.ts';
import type { Camera } from './camera.ts';
import type { Geometry, Layer } from './geometry.ts';
import { CELL_SIZE, cellKey, cellsOf, sameGrid, sameSize, type Cell, type Grid } from './grid.ts';
import { clamp } from './mercator.ts';
import { paint, type Steps } from './paint.ts';

/** In quarters, so that a cell is a whole number of pixels. More than 2 is not worth the memory. */
const DENSITY = clamp(Math.round(devicePixelRatio * 4) / 4, 1, 2);
const CELL_PIXELS = CELL_SIZE * DENSITY;

/**
 * The canvas of one layer. It keeps its old picture, moved and stretched to follow the camera,
 * and replaces it one finished cell at a time, so the map is never blank.
 */
export class Sheet {
  readonly layer: Layer;
  readonly #canvas = document.createElement('canvas');
  readonly #context = context2d(this.#canvas);
  /** One is enough: a generator finishes before the next task of its priority starts. */
  readonly #draft = context2d(
    Object.assign(document.createElement('canvas'), { width: CELL_PIXELS, height: CELL_PIXELS }),
    { willReadFrequently: true },
  );
  readonly #camera: Camera;
  #grid: Grid = { scale: 1, column: 0, row: 0, columns: 0, rows: 0 };
  #finished = new Set<string>();

  constructor(layer: Layer, camera: Camera, parent: Element) {
    this.layer = layer;
    this.#camera = camera;
    parent.append(this.#canvas);
  }

  missingFrom(grid: Grid): Cell[] {
    const kept = sameSize(grid, this.#grid) ? this.#finished : new Set();
    return cellsOf(grid).filter((cell) => !kept.has(cellKey(cell)));
  }

  /** Counts every cell as missing. The old picture stays until each is replaced. */
  invalidate(): void {
    this.#finished.clear();
  }

  /** Nothing shows until the last step, so it can be cancelled at any `yield`. */
  *draw(grid: Grid, cell: Cell, geometry: Geometry): Steps {
    const draft = this.#draft;
    draft.reset();
    draft.scale(DENSITY, DENSITY);
    for (const step of paint(draft, geometry, cell.scale)) {
      // A canvas only records commands. Reading a pixel makes it do them now, inside the budget.
      draft.getImageData(0, 0, 1, 1);
      yield step;
    }

    if (!sameGrid(grid, this.#grid)) this.#moveTo(grid);
    const x = (cell.column - grid.column) * CELL_PIXELS;
    const y = (cell.row - grid.row) * CELL_PIXELS;
    this.#context.clearRect(x, y, CELL_PIXELS, CELL_PIXELS);
    this.#context.drawImage(draft.canvas, x, y);
    this.#finished.add(cellKey(cell));
  }

  /** Lines the canvas up with the camera. The compositor does the moving. */
  follow(): void {
    const { scale, left, top } = this.#camera;
    const stretch = scale / this.#grid.scale;
    const snap = (pixels: number) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
    const x = snap(this.#grid.column * CELL_SIZE * stretch - left);
    const y = snap(this.#grid.row * CELL_SIZE * stretch - top);
    this.#canvas.style.transform = `translate(${x}px, ${y}px) scale(${stretch / DENSITY})`;
    this.#canvas.style.opacity = String(this.#opacityAt(stretch));
  }

  #moveTo(grid: Grid): void {
    if (sameSize(grid, this.#grid)) {
      this.#shiftPicture(grid);
      this.#finished = new Set(
        cellsOf(grid)
          .map(cellKey)
          .filter((key) => this.#finished.has(key)),
      );
    } else {
      this.#canvas.width = grid.columns * CELL_PIXELS;
      this.#canvas.height = grid.rows * CELL_PIXELS;
      this.#finished.clear();
    }
    this.#grid = grid;
    this.follow();
  }

  #shiftPicture(grid: Grid): void {
    const context = this.#context;
    const stretch = grid.scale / this.#grid.scale;
    context.save();
    context.globalCompositeOperation = 'copy';
    context.globalAlpha = this.#opacityAt(stretch);
    context.translate(
      (this.#grid.column * stretch - grid.column) * CELL_PIXELS,
      (this.#grid.row * stretch - grid.row) * CELL_PIXELS,
    );
    context.scale(stretch, stretch);
    context.drawImage(this.#canvas, 0, 0);
    context.restore();
  }

  /** Stretched land still reads as land. Stretched text does not, so it fades. */
  #opacityAt(stretch: number): number {
    return this.layer === 'labels' ? clamp(1 - Math.abs(Math.log2(stretch)), 0, 1) : 1;
  }
}
