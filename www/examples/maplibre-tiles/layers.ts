import type { ExpressionSpecification, LayerSpecification } from 'maplibre-gl';
import { EXTENT, LAND, RULES, type Rule } from '../../tiles/style.ts';

/** MapLibre's vector tiles are this many pixels wide at their own zoom. */
const TILE_SIZE = 512;

function layerOf({ layer, classes, color, width }: Rule, index: number): LayerSpecification {
  const filter: ExpressionSpecification = ['in', ['get', 'class'], ['literal', classes ?? []]];
  const common = { id: `rule-${index}`, source: 'tiles', 'source-layer': layer };
  if (classes) Object.assign(common, { filter });
  if (width === undefined) return { ...common, type: 'fill', paint: { 'fill-color': color } };
  const paint = { 'line-color': color, 'line-width': (width * TILE_SIZE) / EXTENT };
  return { ...common, type: 'line', paint };
}

/** The tile demo's style, for a source named `tiles`. */
export const layers: LayerSpecification[] = [
  { id: 'land', type: 'background', paint: { 'background-color': LAND } },
  ...RULES.map(layerOf),
];
