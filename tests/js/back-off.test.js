import { Pool } from 'framelane';
import { describe, expect, test } from 'vitest';
import { advance, finish, job, log, never, note, sleep, timers } from './virtual-time.js';

describe('backOff', () => {
  test('holds every start in the pool, retries included, and lets running work end', async () => {
    const pool = new Pool({ concurrency: 2 });
    const failOnce = ({ attempt }) => (note('retried'), attempt === 1 && Promise.reject('no'));
    pool.run(failOnce, { retry: { attempts: 2, minDelay: 20, jitter: 'none' } });
    pool.run(job('running', 30)).then(note);
    await advance(10);
    pool.backOff(100);
    pool.backOff(50);
    await finish(pool.run(job('new'), { partition: 'a' }));
    expect(log).toEqual([
      'retried at 0',
      'running at 0',
      'running at 30',
      'retried at 110',
      'new at 110',
    ]);
  });

  test('of a partition holds no other, and keeps the order of its own', async () => {
    const pool = new Pool({ concurrency: 1 });
    pool.backOff(100, { partition: 'a' });
    pool.run(job('a normal', 10), { partition: 'a' });
    pool.run(job('b', 10), { partition: 'b' });
    pool.run(job('none'));
    await advance(50);
    await finish(pool.run(job('a critical', 10), { partition: 'a', priority: 'critical' }));
    expect(log).toEqual(['b at 0', 'none at 10', 'a critical at 100', 'a normal at 110']);
  });

  test('outlasts an idle pool, which holds no timer, and any number of other partitions', async () => {
    const pool = new Pool();
    pool.backOff(1000, { partition: 'a' });
    expect(timers()).toBe(0);
    for (let index = 0; index < 500; index++) pool.run(() => {}, { partition: `${index}` });
    await advance();
    for (let index = 0; index < 500; index++) pool.run(() => {}, { partition: `other ${index}` });
    await finish(pool.run(job('a'), { partition: 'a' }));
    expect(log).toEqual(['a at 1000']);
  });

  test.for([{ partition: 'a' }, {}])(
    'holds a child that would borrow a slot: %o',
    async (where) => {
      const pool = new Pool({ concurrency: 1 });
      const parent = pool.run((parent) => {
        pool.backOff(100, where);
        return pool.run(job('child'), { parent, ...where });
      });
      await finish(parent);
      expect(log).toEqual(['child at 100']);
    },
  );

  test.for([[NaN], [-1], [Infinity], ['5'], [5, { partition: 1 }], [5, { host: 'a' }]])(
    'refuses %o',
    (args) => expect(() => new Pool().backOff(...args)).toThrow(/duration|partition/),
  );
});

describe("concurrency 'auto'", () => {
  const running = (pool) => pool.status.reduce((sum, { running }) => sum + running, 0);
  const limitOf = (pool, partition) => pool.partitions.find(({ name }) => name === partition).limit;
  const fill = (pool, count, action, options) =>
    Array.from({ length: count }, () => pool.run(action, options).catch(() => {}));

  test('starts at 6 for each partition, and for the tasks that have none', async () => {
    const pool = new Pool({ concurrency: 'auto' });
    for (const partition of [undefined, 'a', 'b']) fill(pool, 10, never, { partition });
    await advance();
    expect([pool.concurrency, running(pool)]).toEqual(['auto', 18]);
    const reasons = pool.inspect().flatMap(({ waitingFor }) => waitingFor ?? []);
    expect(reasons).toEqual([...Array(4).fill('slot'), ...Array(8).fill('partition')]);
  });

  test('grows, but not past partitionConcurrency', async () => {
    const pool = new Pool({ concurrency: 'auto', partitionConcurrency: 9 });
    fill(pool, 500, () => sleep(50), { partition: 'a' });
    await advance(1000);
    expect(running(pool)).toBe(9);
  });

  test('is lowered by backOff and by timeouts, only there', async () => {
    const pool = new Pool({ concurrency: 'auto' });
    for (const partition of ['calm', 'refusing']) fill(pool, 6, never, { partition });
    fill(pool, 5, never, { partition: 'silent' });
    fill(pool, 1, never, { partition: 'silent', timeout: 10 });
    await advance(10);
    pool.backOff(0, { partition: 'refusing' });
    expect(['calm', 'refusing', 'silent'].map((name) => limitOf(pool, name))).toEqual([6, 5, 5]);
  });

  test('is not moved by other failures', async () => {
    const pool = new Pool({ concurrency: 'auto' });
    fill(pool, 300, () => sleep(10).then(() => Promise.reject(404)), { partition: 'a' });
    await finish();
    expect(limitOf(pool, 'a')).toBe(6);
  });

  test('remembers a limit through an idle time, and forgets hosts that are long unused', async () => {
    const pool = new Pool({ concurrency: 'auto' });
    pool.backOff(0, { partition: 'a' });
    const visitOthers = async (prefix) => {
      for (let index = 0; index < 300; index++)
        await pool.run(() => {}, { partition: prefix + index });
    };
    await advance(60_000);
    await finish(visitOthers('b'));
    expect([limitOf(pool, 'a'), pool.partitions.length < 100]).toEqual([3, true]);
    await advance(600_000);
    await finish(visitOthers('c'));
    expect(pool.partitions.filter(({ limit }) => limit !== 6)).toEqual([]);
  });

  test('can be assigned, and replaced, while tasks wait', async () => {
    const pool = new Pool({ concurrency: 2 });
    fill(pool, 20, never);
    const seen = [];
    for (const concurrency of [2, 'auto', 10]) {
      pool.concurrency = concurrency;
      await advance();
      seen.push(running(pool));
    }
    expect(seen).toEqual([2, 6, 10]);
  });

  test('lends to children', async () => {
    const pool = new Pool({ concurrency: 'auto' });
    const all = Array.from({ length: 20 }, (_, index) =>
      pool.run((parent) => sleep(1).then(() => pool.run(() => index, { parent }))),
    );
    expect(await finish(Promise.all(all))).toEqual([...all.keys()]);
  });

  test('cannot be shared', () => {
    expect(() => new Pool({ concurrency: 'auto', shared: 'api' })).toThrow(/shared pool.*"auto"/);
  });
});
