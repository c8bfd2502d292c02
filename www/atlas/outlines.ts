/** Turns world-atlas into tables of [points per line, longitudes, latitudes]. Runs in Node. */

import { createRequire } from 'node:module';
import { feature, mesh } from 'topojson-client';
import type { GeometryCollection, Topology } from 'topojson-specification';
import { DEGREE_STEP, type Table } from './table.ts';

type Line = number[][];
type World = Topology<{ land: GeometryCollection; countries: GeometryCollection }>;

const readWorld = () => createRequire(import.meta.url)('world-atlas/countries-10m.json') as World;

export function landTable(): Table {
  const world = readWorld();
  const { features } = feature(world, world.objects.land);
  return linesTable(
    features.flatMap(({ geometry }) =>
      geometry.type === 'MultiPolygon' ? geometry.coordinates.flat() : [],
    ),
  );
}

export function bordersTable(): Table {
  const world = readWorld();
  return linesTable(mesh(world, world.objects.countries, (a, b) => a !== b).coordinates);
}

function linesTable(spherical: Line[]): Table {
  const lines = spherical.flatMap(flatten);
  const axis = (index: number) =>
    lines.flatMap((line) => line.map((point) => Math.round(point[index] / DEGREE_STEP)));
  const columns = [lines.map((line) => line.length), axis(0), axis(1)];
  return { columns: columns.map((column) => new Int32Array(column)), text: '' };
}

/** A line that crosses the antimeridian runs on past the map's edge, and is repeated at the other. */
function flatten(line: Line): Line[] {
  let previous = line[0][0];
  const continuous = line.map(([longitude, latitude]) => {
    previous = longitude + 360 * Math.round((previous - longitude) / 360);
    return [previous, latitude];
  });

  // Antarctica ends a whole turn from where it began, and closes through the pole.
  const first = line[0][0];
  if (Math.abs(previous - first) > 180) continuous.push([previous, -90], [first, -90]);

  return [-360, 0, 360]
    .map((turn) => continuous.map(([longitude, latitude]) => [longitude + turn, latitude]))
    .filter((copy) => copy.some(([longitude]) => Math.abs(longitude) < 180));
}
