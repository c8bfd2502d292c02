/** Projects, clips and simplifies the map off the main thread: one handler for each layer. */

import { expose, transfer } from 'framelane/worker';
import { loadAtlas, type Atlas } from '../atlas/load.ts';
import { LAYERS, type Geometry, type Layer } from './geometry.ts';
import type { Cell } from './grid.ts';

let loading: Promise<Atlas> | undefined;

function handlerFor(layer: Layer) {
  return async (atlasFolder: string, cell: Cell): Promise<Geometry> => {
    const atlas = await (loading ??= loadAtlas(atlasFolder));
    const geometry: Geometry = LAYERS[layer](atlas, cell);
    const arrays = [geometry.land, geometry.borders, geometry.places];
    return transfer(
      geometry,
      arrays.flatMap((array) => array?.buffer ?? []),
    );
  };
}

const handlers = {
  coastlines: handlerFor('coastlines'),
  detail: handlerFor('detail'),
  labels: handlerFor('labels'),
};

export type Handlers = typeof handlers;

expose(handlers);
