import type { Camera } from './camera.ts';
import { squaresOf, type Region, type Square } from './regions.ts';

/** The whole region in small: a marker for each square, and an outline of the view. */
export class Overview {
  readonly #element: HTMLElement;
  readonly #outline = document.createElement('b');
  #markers: HTMLElement[] = [];
  #columns = 0;

  constructor(element: HTMLElement) {
    this.#element = element;
  }

  reset(region: Region): void {
    this.#columns = region.columns;
    this.#markers = squaresOf(region).map(() => document.createElement('i'));
    this.#element.style.setProperty('--columns', String(region.columns));
    this.#element.style.setProperty('--rows', String(region.rows));
    this.#element.replaceChildren(...this.#markers, this.#outline);
  }

  markerOf({ column, row }: Square): HTMLElement {
    return this.#markers[row * this.#columns + column];
  }

  frame({ box }: Camera): void {
    for (const [side, tiles] of Object.entries(box)) {
      this.#outline.style.setProperty(side, `calc(${tiles} * var(--square))`);
    }
  }
}
