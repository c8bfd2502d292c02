/** The map is drawn in square cells, one task for each cell of each layer. */

import type { Camera } from './camera.ts';

/** In CSS pixels. */
export const CELL_SIZE = 256;

/** How far beyond the view the map is drawn, so that a slow pan meets no unfinished cell. */
const OVERSCAN = 48;

export interface Cell {
  scale: number;
  column: number;
  row: number;
}

/** A block of cells, named by its top left one. */
export interface Grid extends Cell {
  columns: number;
  rows: number;
}

/** Its size depends on the size of the view alone, so panning never resizes a canvas. */
export function gridAround({ scale, left, top, width, height }: Camera): Grid {
  const first = (edge: number) => Math.floor((edge - OVERSCAN) / CELL_SIZE);
  const count = (length: number) => Math.ceil((length + 2 * OVERSCAN) / CELL_SIZE) + 1;
  return {
    scale,
    column: first(left),
    row: first(top),
    columns: count(width),
    rows: count(height),
  };
}

/** From the middle outwards, where the eye goes first. */
export function cellsOf({ scale, column, row, columns, rows }: Grid): Cell[] {
  const distance = (cell: Cell) =>
    Math.hypot(cell.column - column - (columns - 1) / 2, cell.row - row - (rows - 1) / 2);
  return Array.from({ length: columns * rows }, (_, index) => ({
    scale,
    column: column + (index % columns),
    row: row + Math.floor(index / columns),
  })).sort((a, b) => distance(a) - distance(b));
}

export const cellKey = ({ scale, column, row }: Cell): string => `${scale}/${column}/${row}`;

export const sameSize = (a: Grid, b: Grid): boolean => a.columns === b.columns && a.rows === b.rows;

export const sameGrid = (a: Grid, b: Grid): boolean => cellKey(a) === cellKey(b) && sameSize(a, b);
