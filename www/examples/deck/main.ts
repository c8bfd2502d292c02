import { Deck } from '@deck.gl/core';
import { find } from '../../shared/dom.ts';
import { boundsOf, regionNamed, templateOf } from '../shared/region.ts';
import { RankedTileLayer } from './recipe.ts';
import { sublayersOf } from './sublayers.ts';

const region = regionNamed('Chicago');

const deck = new Deck({
  parent: find('#map', HTMLDivElement),
  initialViewState: { longitude: -87.69, latitude: 41.885, zoom: 12.5, minZoom: 11, maxZoom: 16 },
  controller: true,
  layers: [
    new RankedTileLayer({
      data: templateOf(region),
      extent: boundsOf(region),
      minZoom: region.zoom,
      maxZoom: region.zoom,
      renderSubLayers: sublayersOf,
    }),
  ],
});

// For the console.
Object.assign(globalThis, { deck });
