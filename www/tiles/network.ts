/** The platform's `fetch`, made as slow and as unreliable as the sliders say. */

export const conditions = { latency: 0, failureRate: 0 };

export const simulated: typeof fetch = async (input, init) => {
  await sleep(conditions.latency * (0.75 + Math.random() / 2), init?.signal);
  if (Math.random() < conditions.failureRate) return new Response(null, { status: 500 });
  return fetch(input, init);
};

/** Ends early on abort, so that a stale request gives up its slot at once. */
function sleep(duration: number, signal?: AbortSignal | null): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, duration);
    signal?.addEventListener('abort', () => reject(signal.reason as Error));
  });
}
