/** How the workers tell the page what they are doing. It has no part in the scheduling. */

import type { Layer } from './geometry.ts';

export type Activity = Layer | 'loading' | 'resting';

/** Broadcast each time that a worker turns to something else. */
export interface Report {
  worker: number;
  activity: Activity;
  /** From `Date.now()`, the clock that pages and workers have in common. */
  time: number;
}

/** A worker learns its number, and the channel of its own tab, from its name. */
export const workerName = (channel: string, worker: number): string => `${worker}@${channel}`;

export function reporter(name: string): (activity: Activity) => void {
  const [worker, channelName] = name.split('@');
  const channel = new BroadcastChannel(channelName);
  return (activity) =>
    channel.postMessage({ worker: Number(worker), activity, time: Date.now() } satisfies Report);
}
