/** What the page runs and Node describes. Times are in milliseconds. */
import type { Params } from '../../harness/protocol.ts';

export const [PLAIN, RANKED] = ['MapLibre', 'MapLibre with the recipe'];

export const LATENCY = 100;
export const MEGABITS_PER_SECOND = 5;

export const VIEW = { width: 1920, height: 1080 };
export const PAN_TIME = 400;
/** In widths of the view. The first ends beside the old view, and the second flies past two more. */
export const PANS = { short: 1, long: 3 };

export interface PanParams extends Params {
  /** The URL of a tile, with `{z}`, `{x}` and `{y}` left to fill in. */
  template: string;
  zoom: number;
  /** The longitude and latitude where the view starts. */
  center: [number, number];
}
