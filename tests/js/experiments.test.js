/** Whole workloads in virtual time, against what an ideal scheduler would do with them. */

import * as fc from 'fast-check';
import { Pool } from 'framelane';
import { expect, test, vi } from 'vitest';
import { collect } from './sources.js';
import { range, sum } from './values.js';
import { finish, now, sleep } from './virtual-time.js';

vi.setConfig({ testTimeout: 30_000 });

const draw = (count, min, max) =>
  fc.sample(fc.integer({ min, max }), { seed: count + max, numRuns: count, unbiased: true });

async function timeOf(work) {
  const start = now();
  return finish(work().then(() => now() - start));
}

/** When the last job ends, if each goes to the first slot that is free. */
function idealWindow(durations, concurrency) {
  const freeAt = Array(concurrency).fill(0);
  for (const duration of durations) freeAt[freeAt.indexOf(Math.min(...freeAt))] += duration;
  return Math.max(...freeAt);
}

test.for([100, 200, 300])(
  '1,000 sleeps on %d slots end when an ideal window does',
  async (concurrency) => {
    const sleeps = await draw(1000, 500, 2000);
    const pool = new Pool({ concurrency });
    const times = [
      await timeOf(() => Promise.all(sleeps.map((duration) => pool.run(() => sleep(duration))))),
      await timeOf(() => collect(pool.map(sleeps, (duration) => sleep(duration)))),
    ];
    expect(times).toEqual(Array(2).fill(idealWindow(sleeps, concurrency)));
  },
);

test('200 weighted jobs never exceed 200,000 tokens a minute, and none starts late', async () => {
  const [limit, per] = [200_000, 60_000];
  const pool = new Pool({ concurrency: Infinity, rate: { limit, per, weighted: true } });
  const weights = await draw(200, 1, 30_000);
  const gaps = await draw(200, 0, 6000);
  const jobs = weights.map((weight, index) => ({ weight, arrival: sum(gaps.slice(0, index)) }));
  for (const job of jobs) {
    const start = () => sleep(1000, (job.start = now()));
    sleep(job.arrival).then(() => pool.run(start, { weight: job.weight }));
  }
  await finish();

  jobs.forEach(({ weight, arrival, start }, index) => {
    const earlier = jobs.slice(0, index);
    const fitsAt = (time) =>
      sum(earlier.filter((job) => job.start > time - per).map((job) => job.weight)) + weight <=
      limit;
    const turn = Math.max(arrival, earlier.at(-1)?.start ?? 0);
    const chances = [turn, ...earlier.map((job) => job.start + per).filter((time) => time > turn)];
    expect(start, `job ${index}`).toBe(chances.find(fitsAt));
  });
  expect(jobs.filter((job) => job.start > job.arrival).length).toBeGreaterThan(100);
});

test('keeping 1,000 lines in order costs at most 3%', async () => {
  const [reads, costs] = [await draw(1000, 0, 5), await draw(1000, 0, 99)];
  async function* lines() {
    for (const line of range(1000)) yield await sleep(reads[line], line);
  }
  const print = (options) =>
    collect(
      new Pool({ concurrency: 30 }).map(lines(), (line) => sleep(costs[line], line), options),
    );

  const unordered = await timeOf(() => print({ ordered: false }));
  const ordered = await timeOf(async () => expect(await print()).toEqual(range(1000)));
  const cramped = await timeOf(() => print({ buffer: 30 }));
  expect(ordered / unordered).toBeLessThanOrEqual(1.03);
  expect(cramped / unordered, 'with no room to reorder').toBeGreaterThan(1.03);
});
