/** Where the real tiles are: on the Earth, and on this site. */

import { REGIONS, type Region } from '../../tiles/regions.ts';

export function regionNamed(name: string): Region {
  const region = REGIONS.find((region) => region.name === name);
  if (!region) throw new RangeError(`there are no tiles of "${name}"`);
  return region;
}

/** With `{z}`, `{x}` and `{y}` left to fill in. */
export function templateOf({ name }: Region): string {
  return `${new URL('../../tiles/data/', location.href).href}${name.toLowerCase()}/{z}-{x}-{y}.mvt`;
}

/** `x` and `y` count tiles, and may have fractions. */
export function toLngLat(x: number, y: number, zoom: number): [number, number] {
  const latitude = Math.atan(Math.sinh(Math.PI * (1 - (2 * y) / 2 ** zoom)));
  return [(360 * x) / 2 ** zoom - 180, (latitude * 180) / Math.PI];
}

/** West, south, east and north. A little inside the edge, or rounding would add the next tile. */
export function boundsOf({ x, y, columns, rows, zoom }: Region): [number, number, number, number] {
  const inset = 0.001;
  return [
    ...toLngLat(x + inset, y + rows - inset, zoom),
    ...toLngLat(x + columns - inset, y + inset, zoom),
  ];
}
