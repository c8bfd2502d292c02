/** Decodes vector tiles into flat arrays, which move to the page without a copy. */

import { VectorTile, type VectorTileFeature } from '@mapbox/vector-tile';
import { expose, transfer } from 'framelane/worker';
import { PbfReader } from 'pbf';
import { EXTENT, LABEL_SIZES, RULES } from './style.ts';

/** About one step's worth of drawing. `lines` holds, for each line, a count and that many x, y. */
export interface Batch {
  rule: number;
  lines: Int32Array;
}

export interface Label {
  name: string;
  size: number;
  x: number;
  y: number;
}

export interface Shapes {
  batches: Batch[];
  labels: Label[];
}

const BATCH_LENGTH = 500;

function* featuresOf(tile: VectorTile, name: string): Generator<VectorTileFeature> {
  if (!(name in tile.layers)) return;
  const layer = tile.layers[name];
  for (let index = 0; index < layer.length; index++) yield layer.feature(index);
}

/** A batch ends only between features, which keeps each polygon with its holes. */
function* batchesOf(tile: VectorTile, rule: number): Generator<Batch> {
  const { layer, classes } = RULES[rule];
  const lines: number[] = [];
  const take = () => ({ rule, lines: Int32Array.from(lines.splice(0)) });
  for (const feature of featuresOf(tile, layer)) {
    if (classes && !classes.includes(String(feature.properties.class))) continue;
    const scale = EXTENT / feature.extent;
    for (const line of feature.loadGeometry()) {
      lines.push(line.length);
      for (const { x, y } of line) lines.push(x * scale, y * scale);
    }
    if (lines.length >= BATCH_LENGTH) yield take();
  }
  if (lines.length > 0) yield take();
}

function* labelsOf(tile: VectorTile): Generator<Label> {
  for (const feature of featuresOf(tile, 'place_label')) {
    const { type, name_en: name } = feature.properties;
    const size = LABEL_SIZES[String(type)];
    if (!size || typeof name !== 'string') continue;
    const { x, y } = feature.loadGeometry()[0][0].mult(EXTENT / feature.extent);
    yield { name, size, x, y };
  }
}

export const handlers = expose({
  decode(bytes: ArrayBuffer): Shapes {
    const tile = new VectorTile(new PbfReader(bytes));
    const batches = RULES.flatMap((_, rule) => [...batchesOf(tile, rule)]);
    const buffers = batches.map(({ lines }) => lines.buffer);
    return transfer({ batches, labels: [...labelsOf(tile)] }, buffers);
  },
});
