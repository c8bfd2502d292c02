/** A view in the page's address, as `#zoom/latitude/longitude`, so that it can be linked to. */

import type { View } from './camera.ts';

export function readView(): View | undefined {
  const [zoom, latitude, longitude] = location.hash.slice(1).split('/').map(parseFloat);
  return [zoom, latitude, longitude].every(Number.isFinite)
    ? { zoom, latitude, longitude }
    : undefined;
}

export function writeView({ zoom, latitude, longitude }: View): void {
  const hash = `#${zoom.toFixed(2)}/${latitude.toFixed(3)}/${longitude.toFixed(3)}`;
  if (hash !== location.hash) history.replaceState(null, '', hash);
}
