import { Pool, Task } from 'framelane';
import { expect, test } from 'vitest';
import { fail } from './values.js';
import { advance, finish, job, log, timers } from './virtual-time.js';

const tokens = (limit) => ({ limit, per: 1000, weighted: true });

function runWeighted(pool, weights) {
  for (const [name, weight] of Object.entries(weights)) pool.run(job(name), { weight });
}

test('a limit of one is a minimum interval', async () => {
  const pool = new Pool({ rate: { limit: 1, per: 100 } });
  for (const name of 'abc') pool.run(job(name));
  await finish();
  expect(log).toEqual(['a at 0', 'b at 100', 'c at 200']);
});

test('the window rolls: there is no boundary at which a burst can double', async () => {
  const pool = new Pool({ rate: { limit: 2, per: 1000 } });
  pool.run(job('a'));
  await advance(900);
  for (const name of 'bcd') pool.run(job(name));
  await finish();
  expect(log).toEqual(['a at 0', 'b at 900', 'c at 1000', 'd at 1900']);
});

test('every start passes all of several rates', async () => {
  const pool = new Pool({ rate: [{ limit: 1, per: 10 }, tokens(10)] });
  runWeighted(pool, { a: 5, b: 5, c: 1, d: 1 });
  await finish();
  expect(log).toEqual(['a at 0', 'b at 10', 'c at 1000', 'd at 1010']);
});

test('a rate that is not weighted ignores weights', async () => {
  runWeighted(new Pool({ rate: { limit: 2, per: 1000 } }), { a: 50, b: 0, c: 0 });
  await finish();
  expect(log).toEqual(['a at 0', 'b at 0', 'c at 1000']);
});

test('fractions that add up to the limit fit it', async () => {
  runWeighted(new Pool({ rate: tokens(0.3) }), { a: 0.1, b: 0.1, c: 0.1, d: 0.1 });
  await finish();
  expect(log).toEqual(['a at 0', 'b at 0', 'c at 0', 'd at 1000']);
});

test('a heavy task is not starved by light ones', async () => {
  runWeighted(new Pool({ rate: tokens(10) }), { a: 1, heavy: 10, b: 1 });
  await finish();
  expect(log).toEqual(['a at 0', 'heavy at 1000', 'b at 2000']);
});

test('cancelling a heavy task lets the light ones behind it go at once', async () => {
  const pool = new Pool({ rate: tokens(10) });
  pool.run(job('a'));
  const heavy = pool.enroll(new Task('normal', fail), { weight: 10 });
  pool.run(job('b'));
  await advance(5);
  heavy.abort();
  await advance();
  expect([log, timers()]).toEqual([['a at 0', 'b at 5'], 0]);
});

test('a task cancelled before it starts takes no allowance', async () => {
  const pool = new Pool({ rate: { limit: 1, per: 1000 } });
  pool.run(job('a'));
  pool.enroll(new Task('normal', job('b'))).abort();
  await finish(pool.run(job('c')));
  expect(log).toEqual(['a at 0', 'c at 1000']);
});

test('allowance is taken at the start, not while waiting for a slot', async () => {
  const pool = new Pool({ concurrency: 1, rate: { limit: 1, per: 100 } });
  pool.run(job('a', 500));
  for (const name of 'bc') pool.run(job(name));
  await finish();
  expect(log).toEqual(['a at 0', 'b at 500', 'c at 600']);
});

test('an idle pool holds no timer, and still remembers its starts', async () => {
  const pool = new Pool({ rate: { limit: 1, per: 1000 } });
  await pool.run(job('a'));
  expect(timers()).toBe(0);
  await finish(pool.run(job('b')));
  expect(log).toEqual(['a at 0', 'b at 1000']);
});

test.for([
  ['a slower rate', { limit: 1, per: 3000 }, 3000],
  ['a faster rate', { limit: 1, per: 200 }, 200],
  ['no rate', undefined, 100],
])('a change to %s applies to waiting tasks', async ([, rate, startsAt]) => {
  const pool = new Pool({ rate: { limit: 1, per: 1000 } });
  for (const name of 'ab') pool.run(job(name));
  await advance(100);
  pool.rate = rate;
  await finish();
  expect(log).toEqual(['a at 0', `b at ${startsAt}`]);
});

test('a weight above its limit is refused at the call', () => {
  expect(() => new Pool({ rate: tokens(10) }).run(fail, { weight: 11 })).toThrow(/weight 11/);
});

test('a waiting task fails when a new rate could never admit it', async () => {
  const pool = new Pool({ rate: tokens(10) });
  const heavy = pool.run(fail, { weight: 8, retry: 3 });
  pool.rate = tokens(5);
  pool.run(job('light'));
  await expect(finish(heavy)).rejects.toThrow(/weight 8/);
  expect(log).toEqual(['light at 0']);
});
