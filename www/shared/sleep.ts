/** Ends early on abort, so that a stale request gives up its slot at once. */
export function sleep(duration: number, signal?: AbortSignal | null): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, duration);
    signal?.addEventListener('abort', () => reject(signal.reason as Error));
  });
}
