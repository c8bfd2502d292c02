/** Each limiter behind one interface, doing each job the cheapest way that it offers. */
import { PromisePool } from '@supercharge/promise-pool';
import fastq from 'fastq';
import { Pool, type TaskOptions } from 'framelane';
import pLimit from 'p-limit';
import pMap from 'p-map';
import PQueue from 'p-queue';
import { CONCURRENCY as concurrency } from './plan.ts';
import { thinMap, thinRun } from './thin-pool.ts';

export type Job = (item: number) => Promise<number>;

/** Limits that never bind or fire, so that what shows is the cost of keeping them. */
export interface Guards {
  rate?: { limit: number; per: number };
  timeout?: number;
  signal?: AbortSignal;
}

/** Makes a function that queues `job` once, and promises its result. */
type Runner = (job: () => Promise<number>, guards: Guards) => () => Promise<unknown>;

/** Makes a function that promises the results of `job` for all the items, in order. */
type Mapper = (job: Job, guards: Guards) => (items: number[]) => Promise<unknown[]>;

function guardedPool({ signal, ...limits }: Guards): [Pool, TaskOptions | undefined] {
  return [new Pool({ concurrency, ...limits }), signal && { signal }];
}

function pQueue({ rate, timeout }: Guards): PQueue {
  return new PQueue({
    concurrency,
    timeout,
    ...(rate && { intervalCap: rate.limit, interval: rate.per }),
  });
}

/** A peer ignores the guards that it lacks; the suite enters it only where it has them. */
export const runners: Record<string, Runner> = {
  framelane(job, guards) {
    const [pool, options] = guardedPool(guards);
    return () => pool.run(job, options);
  },
  'thin front'(job) {
    const run = thinRun(concurrency);
    return () => run(job);
  },
  fastq(job) {
    const queue = fastq.promise(job, concurrency);
    return () => queue.push(undefined);
  },
  'p-limit'(job) {
    const limit = pLimit(concurrency);
    return () => limit(job);
  },
  'p-queue'(job, guards) {
    const queue = pQueue(guards);
    const options = { signal: guards.signal };
    return () => queue.add(job, options);
  },
};

export const mappers: Record<string, Mapper> = {
  framelane(job, guards) {
    const [pool, options] = guardedPool(guards);
    return (items) => pool.map(items, job, options).toArray();
  },
  'thin front': (job) => thinMap(concurrency, job),
  // Its callback form, which makes no promise of its own for an item.
  fastq: (job) => (items) =>
    new Promise((resolve, reject) => {
      const results = new Array<number>(items.length);
      const work: fastq.worker<unknown, number> = (index, done) => {
        job(items[index]).then((result) => {
          results[index] = result;
          done(null);
        }, reject);
      };
      const queue = fastq(work, concurrency);
      queue.drain = () => resolve(results);
      for (let index = 0; index < items.length; index++) queue.push(index);
    }),
  'p-limit'(job) {
    const limit = pLimit(concurrency);
    return (items) => limit.map(items, job);
  },
  'p-queue'(job, guards) {
    const queue = pQueue(guards);
    const options = { signal: guards.signal };
    return (items) => Promise.all(items.map((item) => queue.add(() => job(item), options)));
  },
  'p-map':
    (job, { signal }) =>
    (items) =>
      pMap(items, job, { concurrency, signal }),
  '@supercharge/promise-pool':
    (job, { timeout }) =>
    async (items) => {
      const pool = PromisePool.for(items).withConcurrency(concurrency).useCorrespondingResults();
      if (timeout !== undefined) pool.withTaskTimeout(timeout);
      return (await pool.process(job)).results;
    },
};
