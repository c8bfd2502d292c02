import { Pool } from 'framelane';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { sendMixedRequests } from './mixed-requests.js';
import { SERVER_LIMIT, startStrictServer } from './strict-server.js';

let server;
beforeEach(async () => void (server = await startStrictServer()));
afterEach(() => server.close());

test('1,000 requests with timeouts, cancels and retries never make a sixth', async () => {
  const tally = await sendMixedRequests(new Pool({ concurrency: SERVER_LIMIT }), server.url, 1000);
  expect(tally).toMatchObject({ served: 980, cancelled: 20, errors: 20, refusals: 0 });
  expect(tally.timeouts).toBeGreaterThanOrEqual(20);
  expect(server.seen).toEqual({ peak: SERVER_LIMIT, requests: 1020 + tally.timeouts });
}, 60_000);

test('without grace, the same requests do', async () => {
  await sendMixedRequests(new Pool({ concurrency: SERVER_LIMIT, grace: 0 }), server.url, 500);
  expect(server.seen.peak).toBeGreaterThan(SERVER_LIMIT);
}, 60_000);
