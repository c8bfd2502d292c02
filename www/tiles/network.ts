/** The platform's `fetch`, made as slow and as unreliable as the sliders say. */

import { sleep } from '../shared/sleep.ts';

export const conditions = { latency: 0, failureRate: 0 };

export const simulated: typeof fetch = async (input, init) => {
  await sleep(conditions.latency * (0.75 + Math.random() / 2), init?.signal);
  if (Math.random() < conditions.failureRate) return new Response(null, { status: 500 });
  return fetch(input, init);
};
