/** What a pool does about the tasks that wait: `maxWait`, `maxWaiting` and `partitionConcurrency`. */

import { Pool, Task } from 'framelane';
import { describe, expect, test } from 'vitest';
import { advance, finish, job, log, sleep } from './virtual-time.js';

describe('under steady urgent work', () => {
  async function startsOfOthers(options, partition) {
    const pool = new Pool(options);
    for (let count = 0; count < 50; count++)
      pool.run(() => sleep(10), { priority: 'critical', partition });
    for (const name of ['first', 'second'])
      pool.run(job(name, 10), { priority: 'idle', partition });
    await finish();
    return log;
  }

  test('a low priority waits to the end', async () => {
    expect(await startsOfOthers({ concurrency: 1 })).toEqual(['first at 500', 'second at 510']);
  });

  test('maxWait gives it a start each time that it has waited so long', async () => {
    const starts = await startsOfOthers({ concurrency: 1, maxWait: 100 });
    expect(starts).toEqual(['first at 100', 'second at 210']);
  });

  test('and does so within a full partition', async () => {
    const starts = await startsOfOthers({ partitionConcurrency: 1, maxWait: 100 }, 'a');
    expect(starts).toEqual(['first at 110', 'second at 220']);
  });

  test('and though it has turns in another partition', async () => {
    const pool = new Pool({ partitionConcurrency: 1, maxWait: 100 });
    for (let count = 0; count < 50; count++) {
      pool.run(() => sleep(10), { priority: 'critical', partition: 'a' });
      pool.run(() => sleep(10), { priority: 'idle', partition: 'b' });
    }
    await finish(pool.run(job('starved'), { priority: 'idle', partition: 'a' }));
    expect(log).toEqual(['starved at 110']);
  });

  test('a maxWait of 0 has the priorities take turns', async () => {
    const starts = await startsOfOthers({ concurrency: 1, maxWait: 0 });
    expect(starts).toEqual(['first at 10', 'second at 30']);
  });
});

describe('maxWaiting', () => {
  test('refuses every way of adding a task, until there is room', async () => {
    const pool = new Pool({ concurrency: 1, maxWaiting: 2, name: 'api' });
    pool.run(job('running', 10));
    await advance();
    pool.run(job('first', 10));
    pool.run(job('delayed'), { delay: 100 });
    const task = new Task('normal', job('late'));
    const error = new RangeError('queue "api" already has 2 waiting tasks (maxWaiting)');
    expect(() => pool.run(job('refused'))).toThrow(error);
    expect(() => pool.spawn(job('refused'))).toThrow(error);
    expect(() => pool.enroll(task)).toThrow(error);
    await advance(10);
    await finish(pool.enroll(task).promise);
    expect(log).toEqual(['running at 0', 'first at 10', 'late at 20', 'delayed at 100']);
  });

  test('refuses no retry', async () => {
    const pool = new Pool({ concurrency: 1, maxWaiting: 1, retry: 2 });
    const retried = pool.run(({ attempt }) =>
      sleep(10).then(() => attempt > 1 || Promise.reject()),
    );
    await advance();
    pool.run(job('waiting'));
    expect(await finish(retried)).toBe(true);
  });

  test('slows a map down, and does not fail it', async () => {
    const pool = new Pool({ concurrency: 1, maxWaiting: 2 });
    const waiting = () => sleep(1, pool.status[2].size);
    const sizes = await finish(pool.map(Array(20), waiting, { each: () => ({}) }).toArray());
    expect([sizes.length, Math.max(...sizes) <= 2]).toEqual([20, true]);
  });
});

test('partitionConcurrency can be set, changed and lifted while tasks run', async () => {
  const pool = new Pool({ concurrency: 1 });
  for (let count = 0; count < 9; count++) pool.run(() => sleep(100), { partition: 'a' });
  await advance();
  pool.concurrency = 9;
  const seen = [];
  for (const limit of [2, 4, 1, undefined]) {
    pool.partitionConcurrency = limit;
    await advance();
    seen.push([pool.partitionConcurrency, pool.status[2].running]);
  }
  expect(seen).toEqual([
    [2, 2],
    [4, 4],
    [1, 4],
    [undefined, 9],
  ]);
  expect(() => (pool.partitionConcurrency = 0)).toThrow(RangeError);
});
