/** A view in the page's address, as `#zoom/latitude/longitude`, so that it can be linked to. */

import type { View } from './camera.ts';

/** Safari throws after 100 changes of address in 30 s. This rate and this burst stay under that. */
const INTERVAL = 400;
const BURST = 20;

export function readView(address: string): View | undefined {
  const [zoom, latitude, longitude] = new URL(address).hash.slice(1).split('/').map(parseFloat);
  return [zoom, latitude, longitude].every(Number.isFinite)
    ? { zoom, latitude, longitude }
    : undefined;
}

/**
 * Returns a function to call with the view in every frame. It writes a moving view at the steady
 * rate, and saves the burst for views that have just come to rest.
 */
export function addressWriter(): (view: View) => void {
  let previous: string | undefined;
  // Not `location.hash`, which may hold an edit whose `hashchange` is yet to come.
  let written: string | undefined;
  let due = 0;
  addEventListener('hashchange', () => (written = undefined));

  return ({ zoom, latitude, longitude }) => {
    const hash = `#${zoom.toFixed(2)}/${latitude.toFixed(3)}/${longitude.toFixed(3)}`;
    const advance = hash === previous ? BURST * INTERVAL : 0;
    const now = performance.now();
    previous = hash;
    if (hash === written || now < due - advance) return;
    history.replaceState(null, '', hash);
    written = hash;
    due = Math.max(due, now) + INTERVAL;
  };
}
