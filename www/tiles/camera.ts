import { clamp } from '../map/mercator.ts';
import type { PanZoom } from '../shared/gestures.ts';
import type { Region, Square } from './regions.ts';

const LARGEST_TILE = 480;
/** Names are legible at this size, and there is somewhere to pan to. */
const FIRST_TILE = 190;
/** A phone starts with smaller tiles, or too few would show an order. */
const FIRST_TILES_ACROSS = 2.6;

/** Which part of a region an element shows. The region always fills the element. */
export class Camera implements PanZoom {
  /** The middle of the view, in tiles from the region's north-west corner. */
  x: number;
  y: number;
  /** In CSS pixels. */
  tileSize: number;
  #width = 0;
  #height = 0;

  constructor(
    readonly region: Region,
    width: number,
    height: number,
  ) {
    this.x = region.columns / 2;
    this.y = region.rows / 2;
    this.tileSize = Math.min(FIRST_TILE, width / FIRST_TILES_ACROSS);
    this.resize(width, height);
  }

  /** The view, in tiles. */
  get box(): { left: number; top: number; width: number; height: number } {
    const [width, height] = [this.#width / this.tileSize, this.#height / this.tileSize];
    return { left: this.x - width / 2, top: this.y - height / 2, width, height };
  }

  sees({ column, row }: Square): boolean {
    const { width, height } = this.box;
    return (
      Math.abs(column + 0.5 - this.x) < (width + 1) / 2 &&
      Math.abs(row + 0.5 - this.y) < (height + 1) / 2
    );
  }

  resize(width: number, height: number): void {
    this.#width = Math.max(width, 1);
    this.#height = Math.max(height, 1);
    this.#setTileSize(this.tileSize);
    this.pan(0, 0);
  }

  pan(dx: number, dy: number): void {
    const { width, height } = this.box;
    this.x = clamp(this.x - dx / this.tileSize, width / 2, this.region.columns - width / 2);
    this.y = clamp(this.y - dy / this.tileSize, height / 2, this.region.rows - height / 2);
  }

  zoom(factor: number, x: number, y: number): void {
    const before = this.tileSize;
    this.#setTileSize(before * factor);
    const growth = this.tileSize / before - 1;
    this.pan((this.#width / 2 - x) * growth, (this.#height / 2 - y) * growth);
  }

  #setTileSize(size: number): void {
    const filling = Math.max(this.#width / this.region.columns, this.#height / this.region.rows);
    this.tileSize = Math.max(filling, Math.min(size, LARGEST_TILE));
  }
}
