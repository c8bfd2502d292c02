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
  readonly name: string;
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
    this.name = square.path.replace(/^.*\/|\.mvt$/g, '').replaceAll('-', '/');
    this.url = `data/${square.path}`;
    this.element.className = 'tile';
    this.element.dataset.path = square.path;
    this.show('waiting');
  }

  show(stage: Stage): void {
    if (stage === this.element.dataset.stage) return;
    this.stage = this.element.dataset.stage = this.marker.dataset.stage = stage;
  }

  place({ x, y, box, tileSize }: Camera): void {
    const { column, row } = this.square;
    this.distanceFromCentre = Math.hypot(column + 0.5 - x, row + 0.5 - y);
    // Neighbours round their shared edge alike, which leaves no seam.
    const edgeX = (index: number) => Math.round((index - box.left) * tileSize);
    const edgeY = (index: number) => Math.round((index - box.top) * tileSize);
    this.element.style.translate = `${edgeX(column)}px ${edgeY(row)}px`;
    this.element.style.width = `${edgeX(column + 1) - edgeX(column)}px`;
    this.element.style.height = `${edgeY(row + 1) - edgeY(row)}px`;
  }

  remove(): void {
    this.element.remove();
    if (this.stage === 'done' || this.stage === 'failed') delete this.marker.dataset.stage;
    else this.show('stale');
  }
}
