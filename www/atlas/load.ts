/** Fetches the map's data and projects it onto the unit square. Runs in a page or a worker. */

import { mercatorX, mercatorY } from '../map/mercator.ts';
import { decodeTable, DEGREE_STEP, ZOOM_STEP, type Table, type TableName } from './table.ts';

export interface Points {
  xs: Float64Array;
  ys: Float64Array;
}

export interface Outline extends Points {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Places extends Points {
  /** The number of zeros in the population. */
  magnitudes: ArrayLike<number>;
  labelZooms: ArrayLike<number>;
  names: string[];
}

export interface Atlas {
  land: Outline[];
  borders: Outline[];
  places: Places;
}

/** `folder` is the URL under which the Vite plugin put the tables. */
export async function loadAtlas(folder: string): Promise<Atlas> {
  const [land, borders, places] = await Promise.all([
    fetchTable(folder, 'land').then(toOutlines),
    fetchTable(folder, 'borders').then(toOutlines),
    fetchTable(folder, 'places').then(toPlaces),
  ]);
  return { land, borders, places };
}

async function fetchTable(folder: string, name: TableName): Promise<Table> {
  const response = await fetch(new URL(`${name}.bin`, folder));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const inflated = response.body?.pipeThrough(new DecompressionStream('gzip'));
  return decodeTable(await new Response(inflated).arrayBuffer());
}

function project(longitudes: ArrayLike<number>, latitudes: ArrayLike<number>): Points {
  return {
    xs: new Float64Array(longitudes).map((steps) => mercatorX(steps * DEGREE_STEP)),
    ys: new Float64Array(latitudes).map((steps) => mercatorY(steps * DEGREE_STEP)),
  };
}

function toOutlines({ columns: [lengths, longitudes, latitudes] }: Table): Outline[] {
  const all = project(longitudes, latitudes);
  let end = 0;
  return Array.from(lengths, (length) => {
    end += length;
    const xs = all.xs.subarray(end - length, end);
    const ys = all.ys.subarray(end - length, end);
    const [left, right] = extent(xs);
    const [top, bottom] = extent(ys);
    return { xs, ys, left, top, right, bottom };
  });
}

function toPlaces({ columns: [longitudes, latitudes, magnitudes, zooms], text }: Table): Places {
  return {
    ...project(longitudes, latitudes),
    magnitudes,
    labelZooms: new Float32Array(zooms).map((steps) => steps * ZOOM_STEP),
    names: text.split('\n'),
  };
}

function extent(values: Float64Array): [least: number, most: number] {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}
