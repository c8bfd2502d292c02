/** Works out what one cell of one layer shows, in the cell's own pixels. It touches no DOM. */

import simplify from 'simplify-js';
import type { Atlas, Box, Points } from '../atlas/load.ts';
import { CELL_SIZE, type Cell } from './grid.ts';
import { zoomAt } from './mercator.ts';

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

interface Point {
  x: number;
  y: number;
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

/** The sides of the cell that all of `box` lies beyond. If there is one, the box misses the cell. */
function missedSides({ scale, column, row }: Cell, box: Box, reach: number): number {
  const corner = (x: number, y: number) =>
    sidesBeyond(x * scale - column * CELL_SIZE, y * scale - row * CELL_SIZE, reach);
  return corner(box.left, box.top) & corner(box.right, box.bottom);
}

function visitPoints(
  cell: Cell,
  { xs, ys, runs }: Points,
  reach: number,
  visit: (index: number, x: number, y: number) => void,
): void {
  for (const run of runs) {
    if (missedSides(cell, run, reach)) continue;
    for (let index = run.start; index < run.end; index++) {
      const x = xs[index] * cell.scale - cell.column * CELL_SIZE;
      const y = ys[index] * cell.scale - cell.row * CELL_SIZE;
      if (sidesBeyond(x, y, reach) === 0) visit(index, x, y);
    }
  }
}

function linesIn(cell: Cell, outlines: Points[]): Float32Array {
  const lines: number[] = [];
  for (const outline of outlines) {
    const { box } = outline;
    const isSpeck = (box.right - box.left + box.bottom - box.top) * cell.scale < 1;
    if (isSpeck || missedSides(cell, box, REACH.line)) continue;
    for (const { x, y } of simplify(clip(cell, outline), TOLERANCE, true)) lines.push(x, y);
    lines.push(NaN, NaN);
  }
  return new Float32Array(lines);
}

/**
 * Keeps only the two ends of each stretch of runs that lies beyond one side of the cell.
 * What remains strokes and fills the cell exactly as the whole outline would.
 */
function clip(cell: Cell, { xs, ys, runs }: Points): Point[] {
  const line: Point[] = [];
  const keep = (index: number) =>
    line.push({
      x: xs[index] * cell.scale - cell.column * CELL_SIZE,
      y: ys[index] * cell.scale - cell.row * CELL_SIZE,
    });
  let sharedSides = 0;
  for (const run of runs) {
    const sides = missedSides(cell, run, REACH.line);
    if (sides & sharedSides) {
      line.pop();
      keep(run.end - 1);
      sharedSides &= sides;
      continue;
    }
    sharedSides = sides;
    if (sides) {
      keep(run.start);
      keep(run.end - 1);
    } else {
      for (let index = run.start; index < run.end; index++) keep(index);
    }
  }
  return line;
}
