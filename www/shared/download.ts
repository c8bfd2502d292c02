/** The limit is on silence and not on the whole, so that a slow network still gets there. */
const LONGEST_SILENCE = 10_000;

/** Fetches a file. Rejects if the server answers with an error, or falls silent. */
export async function download(url: URL): Promise<ArrayBuffer> {
  const controller = new AbortController();
  const giveUp = () => controller.abort(new Error(`${url.href} did not answer`));
  let timer = setTimeout(giveUp, LONGEST_SILENCE);
  try {
    const response = await fetch(url, { signal: controller.signal });
    if (!response.ok) throw new Error(`${url.href} answered ${response.status}`);
    const watch = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        clearTimeout(timer);
        timer = setTimeout(giveUp, LONGEST_SILENCE);
        output.enqueue(chunk);
      },
    });
    return await new Response(response.body?.pipeThrough(watch)).arrayBuffer();
  } catch (error) {
    // Some browsers give an AbortError in place of the reason, which would pass for a cancel.
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
