/** Fetches the map's data and projects it onto the unit square. Runs in a page or a worker. */

import { mercatorX, mercatorY } from '../map/mercator.ts';
import { download } from '../shared/download.ts';
import { decodeTable, DEGREE_STEP, ZOOM_STEP, type Table, type TableName } from './table.ts';

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Consecutive points. They lie close together, so a reader can rule them out by their box. */
export interface Run extends Box {
  start: number;
  end: number;
}

export interface Points {
  xs: Float64Array;
  ys: Float64Array;
  box: Box;
  runs: Run[];
}

export interface Places extends Points {
  /** The number of zeros in the population. */
  magnitudes: Int32Array;
  labelZooms: Float32Array;
  names: string[];
}

export interface Atlas {
  land: Points[];
  borders: Points[];
  places: Places;
}

const RUN_LENGTH = 128;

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
  const packed = await download(new URL(`${name}.bin`, folder));
  const inflated = new Response(packed).body?.pipeThrough(new DecompressionStream('gzip'));
  return decodeTable(await new Response(inflated).arrayBuffer());
}

function project(longitudes: Int32Array, latitudes: Int32Array): Points {
  const xs = new Float64Array(longitudes).map((steps) => mercatorX(steps * DEGREE_STEP));
  const ys = new Float64Array(latitudes).map((steps) => mercatorY(steps * DEGREE_STEP));

  function run(start: number, end: number): Run {
    const [left, right] = extent(xs, start, end);
    const [top, bottom] = extent(ys, start, end);
    return { start, end, left, top, right, bottom };
  }

  const runs = [];
  for (let start = 0; start < xs.length; start += RUN_LENGTH) {
    runs.push(run(start, Math.min(start + RUN_LENGTH, xs.length)));
  }
  return { xs, ys, box: run(0, xs.length), runs };
}

function toOutlines({ columns: [lengths, longitudes, latitudes] }: Table): Points[] {
  let end = 0;
  return Array.from(lengths, (length) => {
    const start = end;
    end += length;
    return project(longitudes.subarray(start, end), latitudes.subarray(start, end));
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

function extent(values: Float64Array, start: number, end: number): [least: number, most: number] {
  let least = Infinity;
  let most = -Infinity;
  for (let index = start; index < end; index++) {
    least = Math.min(least, values[index]);
    most = Math.max(most, values[index]);
  }
  return [least, most];
}
