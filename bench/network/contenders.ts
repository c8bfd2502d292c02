/** Each way to download behind one interface. All wait between attempts as they do by default. */
import Bottleneck from 'bottleneck';
import { Fetcher } from 'framelane/fetch';
import ky from 'ky';
import PQueue from 'p-queue';
import pRetry from 'p-retry';
import { ATTEMPTS } from './plan.ts';

export type Download = (url: string, isUrgent?: boolean) => Promise<ArrayBuffer>;

type Contender = (send: typeof fetch, concurrency?: number) => Download;

async function read(pending: Promise<Response>): Promise<ArrayBuffer> {
  const response = await pending;
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.arrayBuffer();
}

/** It has no wait of its own, so it gets the first of ky's. */
const BOTTLENECK_DELAY = 300;

export const contenders: Record<string, Contender> = {
  framelane(send, concurrency) {
    const fetcher = new Fetcher({ fetch: send, concurrency });
    return (url, isUrgent) => read(fetcher.fetch(url, isUrgent ? { priority: 'critical' } : {}));
  },
  'p-queue, p-retry'(send, concurrency) {
    const queue = new PQueue({ concurrency });
    return (url) => queue.add(() => pRetry(() => read(send(url)), { retries: ATTEMPTS - 1 }));
  },
  // It has no limit of its own.
  'p-queue, ky'(send, concurrency) {
    const queue = new PQueue({ concurrency });
    const api = ky.create({ fetch: send, retry: ATTEMPTS - 1 });
    return (url) => queue.add(() => api.get(url).arrayBuffer());
  },
  bottleneck(send, concurrency) {
    const limiter = new Bottleneck({ maxConcurrent: concurrency });
    limiter.on('failed', (_, { retryCount }) =>
      retryCount < ATTEMPTS - 1 ? BOTTLENECK_DELAY * 2 ** retryCount : undefined,
    );
    return (url) => limiter.schedule(() => read(send(url)));
  },
};
