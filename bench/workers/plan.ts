/** What the page runs and Node judges. */
import { range, shuffled } from '../harness/numbers.ts';
import type { Params } from '../harness/protocol.ts';

/** The same for every contender, and on every machine, so that figures can be compared. */
export const WORKERS = 2;

/** In milliseconds. */
export const SHORT = 0.01;
export const LONG = 50;

/** One task in a hundred is long, and nothing but running it shows which. */
export function mixedDurations(size: number): number[] {
  return shuffled(range(size).map((index) => (index % 100 === 0 ? LONG : SHORT)));
}

/** Beside a renderer, one core of two is the page's. */
export const WORKERS_BESIDE_RENDERER = 1;

export interface RenderingParams extends Params {
  /** Of each call, and of each frame's rendering. */
  duration: number;
  render: number;
  moves?: boolean;
}

/** An item of the site's `tiles.json`. */
export interface TileRecord {
  /** Its bytes in `tiles.bin`. */
  start: number;
  end: number;
  /** How many it decodes to. */
  coordinates: number;
}
