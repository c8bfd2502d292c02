import type { Stages } from '../stages.ts';
import type { Camera, Tile } from '../trip.ts';

/** Takes tiles through the three stages: fetch, decode in a worker, draw. */
export interface Loader {
  /** Comes at every move, with the tiles in view that are not drawn yet. */
  update(tiles: Tile[], camera: Camera): void;
  /** The worker stage alone, by which the workers are started before a trip. */
  decode(bytes: ArrayBuffer): PromiseLike<Int16Array>;
  dispose(): unknown;
}

export type CreateLoader = (stages: Stages) => Loader;
