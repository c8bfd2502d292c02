/** What the page runs and Node describes. Times are in milliseconds. */
import type { Params } from '../harness/protocol.ts';

/** In tiles: a 1920 × 1080 screen of 256-pixel tiles. */
export const VIEW = { width: 7.5, height: 4.2 };
export const CONNECTIONS = 6;
export const LATENCY = { least: 40, most: 120 };
/** What the map's own rendering takes from every frame of a trip. */
export const RENDER = 4;
export const GESTURE = 300;

export const TASK_COST = { least: 0.1, most: 2 };

/** It pans this many tiles a frame, nearly twice the mean of a trip's pans, and draws a tile in so many steps. */
export const BUSY_MAP = { speed: 0.5, steps: 20 };

/** Workers report each decoding here: nothing else shows one whose result is thrown away. */
export const DECODINGS = 'decodings';

/** `size` counts gestures. */
export interface TripParams extends Params {
  seed: number;
}

export interface BacklogParams extends Params {
  /** What a callback takes from every frame. */
  render: number;
}
