/** Decodes vector tiles into what deck.gl's layers take. The bulk moves without a copy. */

import { classifyRings, VectorTile, type VectorTileFeature } from '@mapbox/vector-tile';
import { expose, transfer } from 'framelane/worker';
import { PbfReader } from 'pbf';
import { RULES } from '../../tiles/style.ts';
import { featuresOf } from '../shared/features.ts';
import { toLngLat } from '../shared/region.ts';

type Index = { x: number; y: number; z: number };
type Point = [longitude: number, latitude: number];
type Color = [red: number, green: number, blue: number];

export interface Area {
  rings: Point[][];
  color: Color;
}

/** For each segment: its two ends, its colour, and its width in the style's units. */
export interface Segments {
  ends: Float32Array;
  colors: Uint8Array;
  widths: Float32Array;
}

export interface Shapes {
  areas: Area[];
  segments: Segments;
}

/** Translucent rules are left out: they would show twice where neighbouring tiles overlap. */
const OPAQUE = RULES.filter(({ color }) => color.length === '#rrggbb'.length);

const toColor = (hex: string) =>
  [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)) as Color;

function place(line: { x: number; y: number }[], { extent }: VectorTileFeature, tile: Index) {
  return line.map(({ x, y }) => toLngLat(tile.x + x / extent, tile.y + y / extent, tile.z));
}

function* areasOf(tile: VectorTile, index: Index): Generator<Area> {
  for (const rule of OPAQUE) {
    if (rule.width !== undefined) continue;
    for (const feature of featuresOf(tile, rule)) {
      for (const rings of classifyRings(feature.loadGeometry())) {
        yield {
          rings: rings.map((ring) => place(ring, feature, index)),
          color: toColor(rule.color),
        };
      }
    }
  }
}

function segmentsOf(tile: VectorTile, index: Index): Segments {
  const [ends, colors, widths]: number[][] = [[], [], []];
  for (const rule of OPAQUE) {
    if (rule.width === undefined) continue;
    const color = toColor(rule.color);
    for (const feature of featuresOf(tile, rule)) {
      for (const line of feature.loadGeometry()) {
        const points = place(line, feature, index);
        for (let at = 1; at < points.length; at++) {
          ends.push(...points[at - 1], ...points[at]);
          colors.push(...color, 255);
          widths.push(rule.width);
        }
      }
    }
  }
  return {
    ends: Float32Array.from(ends),
    colors: Uint8Array.from(colors),
    widths: Float32Array.from(widths),
  };
}

export const handlers = expose({
  decode(bytes: ArrayBuffer, index: Index): Shapes {
    const tile = new VectorTile(new PbfReader(bytes));
    const segments = segmentsOf(tile, index);
    const buffers = [segments.ends.buffer, segments.colors.buffer, segments.widths.buffer];
    return transfer({ areas: [...areasOf(tile, index)], segments }, buffers);
  },
});
