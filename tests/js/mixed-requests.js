/** A client for strict-server.js. Browser tests load it too, so it imports nothing. */

const KINDS = { 0: 'cancelled', 10: 'slow', 20: 'flaky' };

/** Sends `count` requests, of which one in fifty each is cancelled, times out or fails at first. */
export async function sendMixedRequests(pool, url, count) {
  const tally = { served: 0, cancelled: 0, timeouts: 0, errors: 0, refusals: 0 };

  async function send(id, task) {
    const kind = task.attempt === 1 ? KINDS[id % 50] : undefined;
    const wait = kind === 'slow' || kind === 'cancelled' ? 40 : 2;
    const status = kind === 'flaky' ? 503 : 200;
    // The signal is not passed on: the server would work on regardless.
    const reply = fetch(`${url}/?id=${id}&wait=${wait}&status=${status}`, { cache: 'no-store' });
    if (kind === 'cancelled') task.abort();
    const response = await reply;
    const body = await response.text();
    if (response.status === 429) tally.refusals++;
    if (!response.ok) throw new Error(`status ${response.status}`);
    return body;
  }

  function when(error) {
    tally[error.name === 'TimeoutError' ? 'timeouts' : 'errors']++;
    return true;
  }

  const retry = { attempts: 50, minDelay: 1, maxDelay: 20, when };
  const requests = Array.from({ length: count }, (_, id) => {
    const timeout = KINDS[id % 50] === 'slow' ? 25 : undefined;
    return pool.run((task) => send(id, task), { retry, timeout });
  });
  (await Promise.allSettled(requests)).forEach(({ value, reason }, id) => {
    if (value === String(id)) tally.served++;
    if (reason?.name === 'AbortError') tally.cancelled++;
  });
  await pool.idle();
  return tally;
}
