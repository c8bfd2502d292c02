/** Real requests, made as slow and as unreliable as the sliders say. */

import type { Tile } from './tile.ts';

export const conditions = { latency: 0, failureRate: 0 };

export async function download(tile: Tile, signal: AbortSignal): Promise<ArrayBuffer> {
  tile.show('fetching');
  try {
    await sleep(conditions.latency * (0.75 + Math.random() / 2), signal);
    if (Math.random() < conditions.failureRate) throw new Error(`${tile.url} was made to fail`);
    const response = await fetch(tile.url, { signal });
    if (!response.ok) throw new Error(`${tile.url} answered ${response.status}`);
    return await response.arrayBuffer();
  } catch (error) {
    // A timeout aborts too. A tile that has gone stale, or has failed for good, says so already.
    if (tile.stage === 'fetching') tile.show('retrying');
    throw error;
  }
}

/** Ends early on abort, so that a stale request gives up its slot at once. */
function sleep(duration: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, duration);
    signal.addEventListener('abort', () => reject(signal.reason as Error));
  });
}
