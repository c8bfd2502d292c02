/** Web Mercator on the unit square. A scale is the width of the whole world in CSS pixels. */

export const MAX_ZOOM = 9;

const RADIANS = Math.PI / 180;
/** The poles lie at infinity. This is just outside the square, so no edge is drawn there. */
const LAST_LATITUDE = 86;

export const scaleAt = (zoom: number): number => 256 * 2 ** zoom;
export const zoomAt = (scale: number): number => Math.log2(scale / 256);

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const mercatorX = (longitude: number): number => longitude / 360 + 0.5;

export function mercatorY(latitude: number): number {
  const sine = Math.sin(clamp(latitude, -LAST_LATITUDE, LAST_LATITUDE) * RADIANS);
  return 0.5 - Math.atanh(sine) / (2 * Math.PI);
}

export const longitudeAt = (x: number): number => (x - 0.5) * 360;
export const latitudeAt = (y: number): number =>
  Math.atan(Math.sinh((0.5 - y) * 2 * Math.PI)) / RADIANS;
