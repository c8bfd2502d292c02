import type { Layer } from '@deck.gl/core';
import { LineLayer, SolidPolygonLayer } from '@deck.gl/layers';
import type { Area, Shapes } from './worker.ts';

const PIXELS_PER_UNIT = 0.1;

/** The layers that draw one tile. */
export function sublayersOf({ id, data }: { id: string; data: Shapes | null }): Layer[] {
  if (!data) return [];
  const { ends, colors, widths } = data.segments;
  const stride = 4 * ends.BYTES_PER_ELEMENT;
  return [
    new SolidPolygonLayer<Area>({
      id: `${id}-areas`,
      data: data.areas,
      getPolygon: ({ rings }) => rings,
      getFillColor: ({ color }) => color,
    }),
    new LineLayer({
      id: `${id}-lines`,
      data: {
        length: widths.length,
        attributes: {
          getSourcePosition: { value: ends, size: 2, stride },
          getTargetPosition: { value: ends, size: 2, stride, offset: stride / 2 },
          getColor: { value: colors, size: 4, normalized: true },
          getWidth: { value: widths, size: 1 },
        },
      },
      widthScale: PIXELS_PER_UNIT,
    }),
  ];
}
