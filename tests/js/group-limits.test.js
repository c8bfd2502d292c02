/** What keeps a group's jobs from starting: failures, partitions and weight. */

import { Pool, TaskGroup } from 'framelane';
import { describe, expect, test } from 'vitest';
import { boom, fail, range } from './values.js';
import {
  advance,
  finish,
  log,
  never,
  note,
  now,
  sleep,
  takeReported,
  timers,
} from './virtual-time.js';

describe('a key that fails', () => {
  function failing(options, run = fail) {
    const group = new TaskGroup({
      key: String,
      run: async () => (log.push(now()), run()),
      ...options,
    });
    return group.on('task:error', () => {});
  }

  async function show(group, duration, viewAt = () => ['tile']) {
    for (const end = now() + duration; now() < end; await advance(10)) group.update(viewAt(now()));
  }

  const waits = () => log.slice(1).map((time, index) => time - log[index]);

  test('backs off from half a second to half a minute, and holds no timer', async () => {
    await show(failing(), 100_000);
    expect(waits()).toEqual([500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]);
    expect(timers()).toBe(0);
  });

  test('goes on backing off while it flickers at the edge of the view', async () => {
    await show(failing(), 3000, (time) => (time % 20 ? [] : ['tile']));
    expect(log).toEqual([0, 500, 1500]);
  });

  test('is not run by an update that its own listeners make', async () => {
    const group = failing();
    const update = () => group.update(['tile']);
    group.on('task:error', update).add('tile').on('error', update);
    await finish();
    expect(log).toEqual([0]);
  });

  test('starts over once it has succeeded', async () => {
    const group = failing({}, () => log.length === 3 || fail());
    await show(group, 2000);
    group.update([]);
    await show(group, 1000);
    expect(log).toEqual([0, 500, 1500, 2000, 2500]);
  });

  test('starts over after terminateAll', async () => {
    const group = failing();
    await show(group, 100);
    group.terminateAll();
    await show(group, 700);
    expect(log).toEqual([0, 100, 600]);
  });

  test('still runs for `add` and `request`', async () => {
    const group = failing();
    await show(group, 100);
    await expect(group.add('tile').promise).rejects.toBe(boom);
    await expect(group.request('tile')).rejects.toBe(boom);
    expect(log).toEqual([0, 100, 100]);
  });

  test.for([
    ['its own delays', { minDelay: 100, factor: 3, maxDelay: 1000 }, [0, 100, 400, 1300, 2300]],
    ['never again', { when: () => false }, [0]],
    ['what `when` says', { when: (error, count) => error === boom && count * 700 }, [0, 700, 2100]],
    ['an async `when`', { when: () => sleep(1000, 200) }, [0, 1200, 2400]],
  ])('follows `failures`: %s', async ([, failures, starts]) => {
    await show(failing({ failures }), 3000);
    expect(log).toEqual(starts);
  });

  test('is forgotten when it has long been unwanted, but not if it is never to run again', async () => {
    const counts = [];
    const when = (key, count) => (key === 'old' && counts.push(count), key !== 'hopeless');
    const group = new TaskGroup({
      key: String,
      run: (key) => Promise.reject(key),
      failures: { when },
    });
    for (const view of [['old', 'hopeless'], range(200), ['old', 'hopeless']]) {
      group.update(view);
      await advance(31_000);
    }
    expect([counts, takeReported().filter((key) => key === 'hopeless').length]).toEqual([
      [1, 1],
      1,
    ]);
  });
});

describe('with `partition`', () => {
  const tiles = range(60).map((index) => ({ index, host: index % 2 ? 'healthy' : 'stalled' }));

  function load(options) {
    const network = new Pool({ concurrency: 12, partitionConcurrency: 6 });
    const download = ({ host }) =>
      host === 'stalled' ? never() : sleep(10).then(() => note(host));
    const group = new TaskGroup({
      key: ({ index }) => index,
      concurrency: 12,
      partition: ({ host }) => host,
      run: (tile, parent) => network.run(() => download(tile), { parent, partition: tile.host }),
      ...options,
    });
    return finish(group.update(tiles));
  }

  test('a stalled host takes half of the group, and every healthy tile loads', async () => {
    await load();
    expect([log.length, log.at(-1)]).toEqual([30, 'healthy at 50']);
  });

  test('`partitionConcurrency` sets the share', async () => {
    await load({ partitionConcurrency: 1 });
    expect([log.length, log.at(-1)]).toEqual([30, 'healthy at 300']);
  });

  test('a callback that throws leaves the view as it was, and is asked once for each job', async () => {
    const partition = (item) => (log.push(item), item === 'bad' ? fail() : item);
    const group = new TaskGroup({ key: String, partition, run: () => sleep(10) });
    const job = group.add('a');
    expect(() => group.update(['bad'])).toThrow(
      'the partition callback, for key "bad", threw boom',
    );
    group.update(['a']);
    await finish();
    expect([job.status, log]).toEqual(['done', ['a', 'bad']]);
  });
});

test('`maxWeight` bounds what jobs hold, by their first weight and then by their real one', async () => {
  const sizes = { a: 90, b: 10, c: 10, d: 10 };
  const group = new TaskGroup({
    key: String,
    weight: () => 50,
    maxWeight: 100,
    async run(name, job) {
      note(name);
      await sleep(10);
      job.weight = sizes[name];
      await sleep(name === 'a' ? 90 : 30);
    },
  });
  await finish(group.update('abcd'));
  expect(log).toEqual(['a at 0', 'b at 0', 'c at 100', 'd at 100']);
});
