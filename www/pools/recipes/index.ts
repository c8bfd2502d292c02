/** The body of each function is both what a card runs and what it shows. */

import type { Scene } from '../run.ts';

export async function sequential({
  Pool,
  requests,
  send,
  signal,
}: Scene) {
  await new Pool({ concurrency: 1 })
    .map(requests, send, { signal })
    .settled();
}

export async function allAtOnce({
  Pool,
  requests,
  send,
  signal,
}: Scene) {
  await new Pool({ concurrency: Infinity })
    .map(requests, send, { signal })
    .settled();
}

export async function chunks({
  Pool,
  requests,
  send,
  signal,
  concurrency,
}: Scene) {
  const pool = new Pool({ concurrency });
  const rest = [...requests];
  while (rest.length > 0) {
    const chunk = rest.splice(
      0,
      concurrency,
    );
    await pool
      .map(chunk, send, { signal })
      .settled();
  }
}

export async function slidingWindow({
  Pool,
  requests,
  send,
  signal,
  concurrency,
}: Scene) {
  await new Pool({ concurrency })
    .map(requests, send, { signal })
    .settled();
}

export async function priority({
  Pool,
  requests,
  send,
  signal,
  concurrency,
}: Scene) {
  const pool = new Pool({ concurrency });
  const replies = requests.map((r) =>
    pool.run((task) => send(r, task), {
      priority: r.urgent
        ? 'critical'
        : 'normal',
      name: r.name,
      signal,
    }),
  );
  await Promise.allSettled(replies);
}

export async function rateLimit({
  Pool,
  requests,
  send,
  signal,
  concurrency,
}: Scene) {
  const pool = new Pool({
    concurrency,
    rate: { limit: 8, per: 500 },
  });
  await pool
    .map(requests, send, { signal })
    .settled();
}

export async function retry({
  Pool,
  requests,
  send,
  signal,
  jitter,
}: Scene) {
  const pool = new Pool({
    concurrency: Infinity,
    retry: {
      attempts: 10,
      minDelay: 150,
      maxDelay: 1000,
      jitter,
    },
  });
  await pool
    .map(requests, send, { signal })
    .settled();
}
