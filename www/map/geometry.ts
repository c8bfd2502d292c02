/** Works out what one cell of one layer shows, in the cell's own pixels. It touches no DOM. */

import type { Atlas, Outline, Points } from '../atlas/load.ts';
import { CELL_SIZE, type Cell } from './grid.ts';
import { zoomAt } from './mercator.ts';
import { simplify } from './simplify.ts';

export interface Label {
  name: string;
  x: number;
  y: number;
  magnitude: number;
}

/** Lines are x, y, x, y, …, each ended by a pair of NaNs. */
export interface Geometry {
  land?: Float32Array;
  borders?: Float32Array;
  /** x, y and magnitude of each place. */
  places?: Float32Array;
  labels?: Label[];
}

/** How far outside a cell a thing can be and still reach into it. */
const REACH = { line: 2, place: 4, label: 120 };
/** In pixels. */
const TOLERANCE = 0.3;

export const LAYERS = {
  coastlines: ({ land }, cell) => ({ land: linesIn(cell, land) }),

  detail({ borders, places }, cell) {
    const found: number[] = [];
    visitPoints(cell, places, REACH.place, (index, x, y) =>
      found.push(x, y, places.magnitudes[index]),
    );
    return { borders: linesIn(cell, borders), places: new Float32Array(found) };
  },

  labels({ places }, cell) {
    const zoom = zoomAt(cell.scale);
    const labels: Label[] = [];
    visitPoints(cell, places, REACH.label, (index, x, y) => {
      if (places.labelZooms[index] > zoom) return;
      labels.push({ name: places.names[index], x, y, magnitude: places.magnitudes[index] });
    });
    return { labels };
  },
} satisfies Record<string, (atlas: Atlas, cell: Cell) => Geometry>;

export type Layer = keyof typeof LAYERS;

/** One bit for each side of the cell that a point lies beyond. */
function sidesBeyond(x: number, y: number, reach: number): number {
  const far = CELL_SIZE + reach;
  return (x < -reach ? 1 : 0) | (x > far ? 2 : 0) | (y < -reach ? 4 : 0) | (y > far ? 8 : 0);
}

function visitPoints(
  { scale, column, row }: Cell,
  { xs, ys }: Points,
  reach: number,
  visit: (index: number, x: number, y: number) => void,
): void {
  for (let index = 0; index < xs.length; index++) {
    const x = xs[index] * scale - column * CELL_SIZE;
    const y = ys[index] * scale - row * CELL_SIZE;
    if (sidesBeyond(x, y, reach) === 0) visit(index, x, y);
  }
}

function linesIn(cell: Cell, outlines: Outline[]): Float32Array {
  const lines: number[] = [];
  for (const outline of outlines) {
    if (!shows(cell, outline)) continue;
    simplify(clip(cell, outline), TOLERANCE, lines);
    lines.push(NaN, NaN);
  }
  return new Float32Array(lines);
}

function shows({ scale, column, row }: Cell, { left, top, right, bottom }: Outline): boolean {
  const corner = (x: number, y: number) =>
    sidesBeyond(x * scale - column * CELL_SIZE, y * scale - row * CELL_SIZE, REACH.line);
  const isSpeck = (right - left + bottom - top) * scale < 1;
  return !isSpeck && (corner(left, top) & corner(right, bottom)) === 0;
}

/**
 * Drops a point when it and both its neighbours lie beyond one side of the cell.
 * What remains strokes and fills the cell exactly as the whole outline would.
 */
function clip({ scale, column, row }: Cell, { xs, ys }: Outline): number[] {
  const line: number[] = [];
  let beforeLast = 0;
  let last = 0;
  for (let index = 0; index < xs.length; index++) {
    const x = xs[index] * scale - column * CELL_SIZE;
    const y = ys[index] * scale - row * CELL_SIZE;
    const sides = sidesBeyond(x, y, REACH.line);
    if (beforeLast & last & sides) {
      line[line.length - 2] = x;
      line[line.length - 1] = y;
    } else {
      line.push(x, y);
      beforeLast = last;
    }
    last = sides;
  }
  return line;
}
