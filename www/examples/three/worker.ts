/** Paints vector tiles into pixels, which move to the page without a copy. */

import { VectorTile } from '@mapbox/vector-tile';
import { expose, transfer } from 'framelane/worker';
import { PbfReader } from 'pbf';
import { EXTENT, LAND, RULES, type Rule } from '../../tiles/style.ts';
import { featuresOf } from '../shared/features.ts';

export type Pixels = Pick<ImageData, 'data' | 'width' | 'height'>;

const SIZE = 512;

const context = new OffscreenCanvas(SIZE, SIZE).getContext('2d', { willReadFrequently: true })!;
context.scale(SIZE / EXTENT, SIZE / EXTENT);
context.lineJoin = 'round';

function draw(tile: VectorTile, rule: Rule): void {
  context.fillStyle = context.strokeStyle = rule.color;
  context.lineWidth = rule.width ?? 1;
  for (const feature of featuresOf(tile, rule)) {
    const scale = EXTENT / feature.extent;
    context.beginPath();
    for (const [first, ...rest] of feature.loadGeometry()) {
      context.moveTo(first.x * scale, first.y * scale);
      for (const { x, y } of rest) context.lineTo(x * scale, y * scale);
    }
    if (rule.width === undefined) context.fill();
    else context.stroke();
  }
}

export const handlers = expose({
  paint(bytes: ArrayBuffer): Pixels {
    const tile = new VectorTile(new PbfReader(bytes));
    context.fillStyle = LAND;
    context.fillRect(0, 0, EXTENT, EXTENT);
    for (const rule of RULES) draw(tile, rule);
    const { data, width, height } = context.getImageData(0, 0, SIZE, SIZE);
    return transfer({ data, width, height }, [data.buffer]);
  },
});
