import { Pool, Task } from 'framelane';
import { expect, test } from 'vitest';
import { boom } from './values.js';
import { advance, finish, job, log, note, sleep } from './virtual-time.js';

function runAll(pool, weights) {
  for (const [name, weight] of Object.entries(weights)) pool.run(job(name, 10), { weight });
}

test('no more than maxWeight is under way, and light tasks do not pass a heavy one', async () => {
  runAll(new Pool({ maxWeight: 10 }), { a: 4, b: 4, c: 7, d: 1, e: 3 });
  await finish();
  expect(log).toEqual(['a at 0', 'b at 0', 'c at 10', 'd at 10', 'e at 20']);
});

test('a task above maxWeight runs alone', async () => {
  runAll(new Pool({ maxWeight: 10 }), { a: 1, huge: 50, b: 1, c: 1 });
  await finish();
  expect(log).toEqual(['a at 0', 'huge at 10', 'b at 20', 'c at 20']);
});

test('maxWeight can be set, raised and lifted while tasks run', async () => {
  const pool = new Pool();
  expect(pool.maxWeight).toBe(Infinity);
  runAll(pool, { a: 6 });
  await advance(1);
  pool.maxWeight = 10;
  runAll(pool, { b: 6, c: 6 });
  await advance(1);
  pool.maxWeight = 12;
  await advance(1);
  expect(pool.maxWeight).toBe(12);
  pool.maxWeight = Infinity;
  await finish();
  expect(log).toEqual(['a at 0', 'b at 2', 'c at 3']);
});

test('cancelled work keeps its weight until it really ends', async () => {
  const pool = new Pool({ maxWeight: 10 });
  const deaf = pool.enroll(new Task('normal', sleep, 30), { weight: 10 });
  runAll(pool, { next: 1 });
  await advance(5);
  deaf.abort();
  await finish();
  expect(log).toEqual(['next at 30']);
});

test('a task gives up its weight while it backs off', async () => {
  const pool = new Pool({ maxWeight: 10 });
  const flaky = ({ attempt }) => (attempt < 2 ? Promise.reject(boom) : note('retry'));
  pool.run(flaky, { weight: 10, retry: { attempts: 2, when: () => 5 } });
  runAll(pool, { other: 10 });
  await finish();
  expect(log).toEqual(['other at 0', 'retry at 10']);
});

test('a task that grows lighter lets another start', async () => {
  const pool = new Pool({ maxWeight: 10 });
  const task = pool.spawn(job('a', 100), { weight: 8 });
  pool.run(job('b'), { weight: 8 });
  await advance(10);
  task.weight = 2;
  await finish();
  expect(log).toEqual(['a at 0', 'b at 10']);
});

test('a weight that is assigned before enrolment counts', async () => {
  const pool = new Pool({ maxWeight: 10 });
  for (const name of 'ab')
    pool.enroll(Object.assign(new Task('normal', job(name, 10)), { weight: 6 }));
  await finish();
  expect(log).toEqual(['a at 0', 'b at 10']);
});

test('a waiting task cannot be made too heavy for a rate', async () => {
  const task = new Pool({ rate: { limit: 5, per: 10, weighted: true } }).spawn(job('a'));
  expect(() => (task.weight = 6)).toThrow('weight 6 is above the limit of a rate');
  expect([task.weight, await finish(task.promise)]).toEqual([1, 'a']);
});
