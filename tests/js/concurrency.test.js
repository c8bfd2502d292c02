import { Pool, Task } from 'framelane';
import { expect, test } from 'vitest';
import { range } from './values.js';
import {
  advance,
  expectStuck,
  finish,
  installDisplay,
  job,
  log,
  never,
  note,
  sleepUnlessAborted,
  spend,
} from './virtual-time.js';

test('six tasks run at once by default, without waiting for a frame', async () => {
  installDisplay();
  const pool = new Pool();
  for (const name of range(9)) pool.run(job(name, 10));
  await advance();
  expect(log).toHaveLength(6);
});

test('the window slides: each task that ends lets one in', async () => {
  const pool = new Pool({ concurrency: 2 });
  for (const [name, duration] of Object.entries({ a: 100, b: 10, c: 20, d: 5 })) {
    pool.run(job(name, duration));
  }
  await finish();
  expect(log).toEqual(['a at 0', 'b at 0', 'c at 10', 'd at 30']);
});

test('a freed slot goes to the highest priority', async () => {
  const pool = new Pool({ concurrency: 1 });
  pool.run(job('a', 10));
  pool.run(job('b', 10));
  await advance(5);
  await finish(pool.run(job('urgent', 10), { priority: 'critical' }));
  expect(log).toEqual(['a at 0', 'urgent at 10', 'b at 20']);
});

test('raising the concurrency starts more at once', async () => {
  const pool = new Pool({ concurrency: 1 });
  for (const name of 'abc') pool.run(job(name, 100));
  await advance(10);
  pool.concurrency = Infinity;
  await finish();
  expect(log).toEqual(['a at 0', 'b at 10', 'c at 10']);
});

test('lowering it cancels nothing, and waits for enough to end', async () => {
  const pool = new Pool({ concurrency: 2 });
  const results = Promise.all([job('a', 10), job('b', 20), job('c')].map((job) => pool.run(job)));
  await advance();
  pool.concurrency = 1;
  expect(await finish(results)).toEqual(['a', 'b', 'c']);
  expect(log).toEqual(['a at 0', 'b at 0', 'c at 20']);
});

test('a full partition does not block the others', async () => {
  const pool = new Pool({ concurrency: 3, partitionConcurrency: 1 });
  for (const name of ['a1', 'a2', 'a3', 'b1', 'b2'])
    pool.run(job(name, 10), { partition: name[0] });
  await finish();
  expect(log).toEqual(['a1 at 0', 'b1 at 0', 'a2 at 10', 'b2 at 10', 'a3 at 20']);
});

test('tasks without a partition are bound by the concurrency alone', async () => {
  const pool = new Pool({ concurrency: 2, partitionConcurrency: 1 });
  for (const name of 'abc') pool.run(job(name, 10));
  await finish();
  expect(log).toEqual(['a at 0', 'b at 0', 'c at 10']);
});

test('priority holds among the tasks that wait for a partition', async () => {
  const pool = new Pool({ partitionConcurrency: 1 });
  for (const name of 'ab') pool.run(job(name, 10), { partition: 'host' });
  await advance(5);
  await finish(pool.run(job('urgent', 10), { partition: 'host', priority: 'critical' }));
  expect(log).toEqual(['a at 0', 'urgent at 10', 'b at 20']);
});

test.for([
  ['stops when told', {}, (task) => sleepUnlessAborted(100, task().signal), 10],
  ['runs on', {}, job('stale', 100), 100],
  ['never ends', {}, never, 60_010, 1],
  ['outlasts the grace', { grace: 50 }, job('stale', 100), 60, 1],
  ['has no grace', { grace: 0 }, never, 10],
])('cancelled work that %s holds its slot no longer than it must', async (row) => {
  const [, options, action, freedAt, stuck = 0] = row;
  const pool = new Pool({ concurrency: 1, ...options });
  const task = pool.enroll(new Task('normal', action, () => task));
  pool.run(job('next'));
  await advance(10);
  task.abort();
  await finish();
  expect(log.at(-1)).toBe(`next at ${freedAt}`);
  expectStuck(stuck);
});

test('cancelled work holds its place in the partition too', async () => {
  const pool = new Pool({ partitionConcurrency: 1 });
  const task = pool.enroll(new Task('normal', job('a', 100)), { partition: 'host' });
  pool.run(job('b'), { partition: 'host' });
  await advance(10);
  task.abort();
  await finish();
  expect(log).toEqual(['a at 0', 'b at 100']);
});

test('work that ends after its grace does not free a second slot', async () => {
  const pool = new Pool({ concurrency: 1, grace: 10 });
  const task = pool.enroll(new Task('normal', job('a', 50)));
  for (const name of 'bc') pool.run(job(name, 100));
  await advance();
  task.abort();
  await finish();
  expect(log).toEqual(['a at 0', 'b at 10', 'c at 110']);
  expectStuck();
});

test('the pool is not idle while cancelled work holds a slot', async () => {
  const pool = new Pool();
  pool.run(job('a', 100));
  await advance(10);
  pool.terminateAll();
  await finish(pool.idle().then(() => note('idle')));
  expect(log).toEqual(['a at 0', 'idle at 100']);
});

test('a long generator lets timers fire, so it can be timed out', async () => {
  function* endless() {
    for (;;) yield spend(1);
  }
  const promise = new Pool().run(endless, { timeout: 50 });
  await expect(finish(promise)).rejects.toMatchObject({ name: 'TimeoutError' });
});
