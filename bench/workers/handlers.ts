/** The work itself, which every contender's worker serves. */
import { VectorTile } from '@mapbox/vector-tile';
import { PbfReader } from 'pbf';
import { spin } from '../harness/spin.ts';

export function increment(value: number): number {
  return value + 1;
}

export function busy(duration: number): number {
  spin(duration);
  return duration;
}

/** The same, with the duration at the start of a buffer. */
export function busyWith(buffer: ArrayBuffer): number {
  return busy(new Float64Array(buffer)[0]);
}

/** Every vertex of a vector tile, as x and y in turn: what a renderer would upload. */
export function decode(tile: ArrayBuffer): Int16Array<ArrayBuffer> {
  const coordinates: number[] = [];
  for (const layer of Object.values(new VectorTile(new PbfReader(tile)).layers)) {
    for (let index = 0; index < layer.length; index++) {
      for (const ring of layer.feature(index).loadGeometry()) {
        for (const { x, y } of ring) coordinates.push(x, y);
      }
    }
  }
  return new Int16Array(coordinates);
}

export type Handlers = ReturnType<typeof handlersMoving>;

/** The handlers, with `decode`'s result marked to be moved in a library's own way. */
export function handlersMoving(transfer: (value: Int16Array, buffers: ArrayBuffer[]) => unknown) {
  return {
    increment,
    busy,
    busyWith,
    decode(tile: ArrayBuffer) {
      const coordinates = decode(tile);
      return transfer(coordinates, [coordinates.buffer]);
    },
  };
}
