import type { VectorTile, VectorTileFeature } from '@mapbox/vector-tile';
import type { Rule } from '../../tiles/style.ts';

/** The features of a tile that a rule of the style draws. */
export function* featuresOf(tile: VectorTile, rule: Rule): Generator<VectorTileFeature> {
  if (!(rule.layer in tile.layers)) return;
  const layer = tile.layers[rule.layer];
  for (let index = 0; index < layer.length; index++) {
    const feature = layer.feature(index);
    if (rule.classes?.includes(String(feature.properties.class)) ?? true) yield feature;
  }
}
