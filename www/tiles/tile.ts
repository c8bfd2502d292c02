import type { Camera } from './camera.ts';
import type { Square } from './regions.ts';

export type Stage =
  | 'waiting'
  | 'fetching'
  | 'retrying'
  | 'decoding'
  | 'drawing'
  | 'done'
  | 'failed'
  /** Left the view before it was done. */
  | 'stale';

/** A square for as long as it stays in view. The stylesheet colours it by its stage. */
export class Tile {
  readonly url: string;
  readonly element = document.createElement('div');
  readonly canvas = this.element.appendChild(document.createElement('canvas'));
  distanceFromCentre = 0;
  stage: Stage = 'waiting';

  /** `marker` stands for the square in the overview, and outlives the tile. */
  constructor(
    readonly square: Square,
    readonly marker: HTMLElement,
  ) {
    this.url = `data/${square.path}`;
    this.element.className = 'tile';
    this.element.dataset.path = square.path;
    this.show('waiting');
  }

  show(stage: Stage): void {
    this.stage = this.element.dataset.stage = this.marker.dataset.stage = stage;
  }

  place({ x, y, box, tileSize }: Camera): void {
    const { column, row } = this.square;
    this.distanceFromCentre = Math.hypot(column + 0.5 - x, row + 0.5 - y);
    // Whole pixels, and one of overlap, leave no seam between neighbours.
    const [left, top] = [(column - box.left) * tileSize, (row - box.top) * tileSize];
    this.element.style.translate = `${Math.floor(left)}px ${Math.floor(top)}px`;
    this.element.style.width = this.element.style.height = `${Math.ceil(tileSize) + 1}px`;
  }

  remove(): void {
    this.element.remove();
    if (this.stage === 'done' || this.stage === 'failed') delete this.marker.dataset.stage;
    else this.show('stale');
  }
}
