/** Tasks that await their children in the queue whose slots they hold. */

import { Pool, Task, TaskGroup, TaskManager } from 'framelane';
import { describe, expect, test } from 'vitest';
import { boom, range, sum } from './values.js';
import { advance, finish, job, log, note, sleep, sleepUnlessAborted } from './virtual-time.js';

/** Counts the work that is really under way. */
function meter() {
  const counts = { now: 0, most: 0 };
  counts.during = async (promise) => {
    counts.most = Math.max(counts.most, ++counts.now);
    return await promise.finally(() => counts.now--);
  };
  return counts;
}

describe.each([
  ['slots', { concurrency: 2 }],
  ['a partition', { concurrency: 10, partitionConcurrency: 2 }],
  ['the weight', { concurrency: 10, maxWeight: 2 }],
])('where parents fill %s', (_, limits) => {
  const partition = 'host';

  test('a tree finishes, within the limit, and a branch at a time', async () => {
    const pool = new Pool(limits);
    const [working, started] = [meter(), meter()];
    const grow = async (depth, parent) => {
      await working.during(sleep(1));
      const children = range(depth && 3).map(() => visit(depth - 1, parent));
      return 1 + sum(await Promise.all(children));
    };
    const visit = (depth, parent) =>
      pool.run((task) => started.during(grow(depth, task)), { parent, partition });
    expect(await finish(Promise.all([visit(4), visit(4), visit(4)]))).toEqual([121, 121, 121]);
    expect([working.most, started.most]).toEqual([2, 10]);
  });

  test('a map of children finishes', async () => {
    const pool = new Pool(limits);
    const action = (parent) => pool.map(range(3), String, { parent, partition }).toArray();
    const parents = range(3).map(() => pool.run(action, { partition }));
    expect((await finish(Promise.all(parents))).join('')).toBe('0,1,2'.repeat(3));
  });

  test('so does a grandchild, by way of another queue', async () => {
    const [pool, frames] = [new Pool(limits), new TaskManager()];
    const child = (parent) => pool.run(() => 'done', { parent, partition });
    const parents = range(2).map(() =>
      pool.run((parent) => frames.run(child, { parent }), { partition }),
    );
    expect(await finish(Promise.all(parents))).toEqual(['done', 'done']);
  });
});

test('a chain of 50,000 finishes on one slot', async () => {
  const pool = new Pool({ concurrency: 1 });
  const descend = (depth, parent) =>
    pool.run(async (task) => depth && 1 + (await descend(depth - 1, task)), { parent });
  expect(await finish(descend(50_000))).toBe(50_000);
});

test('parents in two partitions may each wait for a child in the other', async () => {
  const pool = new Pool({ partitionConcurrency: 1 });
  const cross = (own, partition) =>
    pool.run((parent) => sleep(1).then(() => pool.run(job(partition), { parent, partition })), {
      partition: own,
    });
  expect(await finish(Promise.all([cross('a', 'b'), cross('b', 'a')]))).toEqual(['b', 'a']);
});

test("a partition is not lent to a stranger's child while its holder may go on", async () => {
  const pool = new Pool({ partitionConcurrency: 1 });
  const holder = async (parent) => {
    await pool.run(() => sleep(10), { parent, partition: 'b' });
    await job('holder', 10)();
  };
  pool.run(holder, { partition: 'a' });
  pool.run((parent) => pool.run(job('child', 50), { parent, partition: 'a' }), { partition: 'c' });
  await finish();
  expect(log).toEqual(['holder at 10', 'child at 20']);
});

test('a parent lends to the children of a stage that has finished', async () => {
  const [pool, frames] = [new Pool({ concurrency: 1 }), new TaskManager()];
  const stage = (parent) => [
    pool.run(job('early'), { parent, delay: 50 }),
    pool.map(['late'], String, { parent }),
  ];
  const action = async (parent) => {
    const [early, late] = await frames.run(stage, { parent });
    return [await early, ...(await late.toArray())];
  };
  expect(await finish(pool.run(action))).toEqual(['early', 'late']);
});

test('a slot is lent only to children, and only when no other will come free', async () => {
  const pool = new Pool({ concurrency: 2 });
  pool.run((parent) => pool.run(job('child', 10), { parent }));
  pool.run(job('slow', 100));
  pool.run(job('stranger', 50));
  await finish();
  expect(log).toEqual(['slow at 0', 'stranger at 100', 'child at 150']);
});

test('a child borrows the slot again for its retry, and still passes the rates', async () => {
  const pool = new Pool({ concurrency: 1, rate: { limit: 1, per: 100 } });
  const child = ({ attempt }) => (note(attempt), attempt === 1 && Promise.reject(boom));
  await finish(pool.run((parent) => pool.run(child, { parent, retry: 2 })));
  expect(log).toEqual(['1 at 100', '2 at 200']);
});

test('a parent that is enrolled after its child lends to it', async () => {
  const pool = new Pool({ concurrency: 1 });
  const parent = new Task('normal', () => child.promise);
  const child = pool.spawn(job('child'), { parent, delay: 10 });
  expect(await finish(pool.enroll(parent).promise)).toBe('child');
});

test('a paused pool lends nothing until it resumes', async () => {
  const pool = new Pool({ concurrency: 1 });
  pool.run((parent) => (pool.pause(), pool.run(job('child'), { parent })));
  await advance(50);
  await finish(pool.resume());
  expect(log).toEqual(['child at 50']);
});

describe('in a group', () => {
  test('jobs that request each other finish', async () => {
    const group = new TaskGroup({
      key: (n) => n,
      concurrency: 2,
      async run(n, parent) {
        if (n < 2) return sleep(1, n);
        return sum(await Promise.all([1, 2].map((less) => group.request(n - less, { parent }))));
      },
    });
    expect(await finish(Promise.all([group.request(5), group.request(4)]))).toEqual([5, 3]);
  });

  test('jobs that all wait for one key lend to it', async () => {
    const group = new TaskGroup({
      key: String,
      concurrency: 3,
      run: async (name, parent) =>
        name === 'sprites' ? job(name, 5)() : group.request('sprites', { parent }),
    });
    group.update('abc');
    await finish(group.idle());
    expect(log).toEqual(['sprites at 0']);
  });

  test('a job that has stopped waiting lends no more', async () => {
    const controller = new AbortController();
    const group = new TaskGroup({
      key: String,
      concurrency: 1,
      async run(name, parent) {
        note(name);
        if (name === 'shared') return;
        group.request('shared', { parent, signal: controller.signal });
        controller.abort();
        await sleep(50);
      },
    });
    group.update(['first', 'shared']);
    await finish();
    expect(log).toEqual(['first at 0', 'shared at 50']);
  });

  test("a pool's task lends to the stage of a job that it requests late", async () => {
    const pool = new Pool({ concurrency: 1 });
    const group = new TaskGroup({
      key: String,
      run: (name, parent) => pool.run(job(name), { parent }),
    });
    const result = pool.run((parent) => sleep(10).then(() => group.request('tile', { parent })));
    group.update(['tile']);
    expect(await finish(result)).toBe('tile');
  });

  test('a loan lasts while any of several ways to a job does', async () => {
    const pool = new Pool({ concurrency: 1 });
    const run = (name, parent) =>
      name === 'base'
        ? pool.run(job(name), { parent, delay: 20 })
        : group.request('base', { parent });
    const group = new TaskGroup({ key: String, run });
    const result = pool.run((parent) => {
      const controller = new AbortController();
      for (const name of ['roads', 'labels'])
        group.request(name, { parent, signal: controller.signal });
      sleep(10).then(() => controller.abort());
      return group.request('labels', { parent });
    });
    expect(await finish(result)).toBe('base');
  });

  test('a job that would wait for itself is refused', async () => {
    const run = (name, parent) => group.request(name === 'a' ? 'b' : 'a', { parent });
    const group = new TaskGroup({ key: String, run });
    await expect(finish(group.request('a'))).rejects.toThrow('descendants');
  });

  test('a chain of 20,000 requests with stages follows its first caller, and is cancelled with it', async () => {
    let last;
    const pool = new Pool({ concurrency: Infinity });
    pool.run((parent) => pool.run(() => sleep(100), { parent }));
    const run = (n, parent) =>
      n
        ? pool.run(() => {}, { parent }).then(() => group.request(n - 1, { parent }))
        : sleepUnlessAborted(1000, (last = parent).signal);
    const group = new TaskGroup({ key: (n) => n, concurrency: 1, run });
    const first = group.add(20_000);
    await advance(10);
    first.rank = 7;
    first.abort();
    expect([last.rank, last.status]).toEqual([7, 'abort']);
    await finish(group.idle());
  });
});
