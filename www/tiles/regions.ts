/** A block of tiles in @mapbox/mvt-fixtures. Each place comes at one zoom level only. */
export interface Region {
  name: string;
  zoom: number;
  /** The tile in the north-west corner. */
  x: number;
  y: number;
  columns: number;
  rows: number;
}

export const REGIONS: Region[] = [
  { name: 'Bangkok', zoom: 12, x: 3188, y: 1888, columns: 8, rows: 5 },
  { name: 'Chicago', zoom: 13, x: 2098, y: 3042, columns: 5, rows: 6 },
  { name: 'Nepal', zoom: 13, x: 6036, y: 3426, columns: 10, rows: 6 },
];

/** One square of a region. `path` leads to its file from the folder of all regions. */
export interface Square {
  column: number;
  row: number;
  path: string;
}

export function squaresOf({ name, zoom, x, y, columns, rows }: Region): Square[] {
  return Array.from({ length: columns * rows }, (_, index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    return { column, row, path: `${name.toLowerCase()}/${zoom}-${x + column}-${y + row}.mvt` };
  });
}
