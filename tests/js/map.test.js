import { Pool, TaskManager } from 'framelane';
import { describe, expect, test, vi } from 'vitest';
import { collect, counting } from './sources.js';
import { boom, fail, range } from './values.js';
import {
  advance,
  expectStuck,
  finish,
  job,
  log,
  never,
  now,
  sleep,
  takeReported,
} from './virtual-time.js';

const wait = (duration) => sleep(duration, duration);

describe.each([TaskManager, Pool])('in a $name', (Queue) => {
  test.for(
    Object.entries({
      array: () => [0, 1, 2],
      set: () => new Set([0, 1, 2]),
      generator: () => counting(3).items(),
      'async generator': () => counting(3).slowItems(5),
    }),
  )('map reads a source of this kind: %s', async ([, source]) => {
    const doubled = () => new Queue().map(source(), (item) => item * 2);
    expect(await finish(doubled().toArray())).toEqual([0, 2, 4]);
    expect(await finish(collect(doubled()))).toEqual([0, 2, 4]);
  });

  test('an array may grow or shrink while it is read', async () => {
    const [growing, shrinking] = [range(3), range(9)];
    const grow = (item) => (item === 0 && growing.push(3, 4), item);
    const shrink = (item) => ((shrinking.length = 4), item);
    expect(await finish(new Queue().map(growing, grow).toArray())).toEqual(range(5));
    expect(await finish(new Queue().map(shrinking, shrink).toArray())).toStrictEqual(range(4));
  });

  test('an array with an iterator of its own is read through that', async () => {
    const source = Object.assign([1, 2, 3], { [Symbol.iterator]: () => [7].values() });
    expect(await finish(new Queue().map(source, (item) => item).toArray())).toStrictEqual([7]);
  });

  test('calls of next that are made ahead are answered in order', async () => {
    const reader = new Queue().map([30, 10, 20], wait)[Symbol.asyncIterator]();
    const answers = await finish(Promise.all(range(5).map(() => reader.next())));
    expect(answers.map(({ done, value }) => done || value)).toEqual([30, 10, 20, true, true]);
  });

  test('an empty source has no results', async () => {
    expect(await new Queue().map([], fail).toArray()).toEqual([]);
    expect(await collect(new Queue().map(counting(0).slowItems(0), fail))).toEqual([]);
  });

  test.for([
    [undefined, [300, 100, 200]],
    [false, [100, 200, 300]],
  ])('with ordered: %s, results come as %j', async ([ordered, expected]) => {
    const results = () => new Queue().map([300, 100, 200], wait, { ordered });
    expect(await finish(collect(results()))).toEqual(expected);
    expect(await finish(results().toArray())).toEqual(expected);
  });

  test('an action may be a generator, and is given its task', async () => {
    function* action(item, task) {
      yield;
      return `${item} ${task.priority}`;
    }
    const results = new Queue().map('ab', action, { priority: 'idle' });
    expect(await finish(results.toArray())).toEqual(['a idle', 'b idle']);
  });

  test('a long source does not exhaust the stack', async () => {
    const results = new Queue().map(range(50_000), (item) => item);
    expect(await finish(results.toArray())).toHaveLength(50_000);
  });
});

test('nothing runs until the results are asked for, and they are read once', async () => {
  const source = counting(3);
  const results = new Pool().map(source.items(), (item) => item);
  await finish();
  expect(source.pulled).toBe(0);
  await results.toArray();
  expect(() => results.toArray()).toThrow(/only once/);
});

test('a pool pulls just one item more than it has slots for', async () => {
  const source = counting();
  new Pool({ concurrency: 3 }).map(source.items(), never).toArray();
  await advance(100);
  expect(source.pulled).toBe(4);
});

test.for([true, false])('buffer bounds what waits for a reader (ordered: %s)', async (ordered) => {
  const source = counting();
  const results = new Pool().map(source.items(), (item) => item, { buffer: 5, ordered });
  await results[Symbol.asyncIterator]().next();
  await finish();
  expect(source.pulled).toBe(1 + 5);
});

test('the default buffer is finite', async () => {
  const source = counting();
  const results = new Pool().map(source.items(), (item) => item);
  await results[Symbol.asyncIterator]().next();
  await finish();
  expect(source.pulled).toBe(1 + 1024);
});

test('one slow item does not idle the pool', async () => {
  const durations = [1000, ...range(100).fill(10)];
  const results = new Pool({ concurrency: 2 }).map(durations, wait);
  expect([await finish(collect(results)), now()]).toEqual([durations, 1000]);
});

test('a result is handed on as soon as its turn comes', async () => {
  const times = [];
  await finish(collect(new Pool().map([10, 30, 20], wait), () => times.push(now())));
  expect(times).toEqual([10, 30, 30]);
});

test('a slow reader holds back every stage of a pipeline', async () => {
  const source = counting();
  const fetched = new Pool().map(source.slowItems(1), (item) => sleep(5, item), { buffer: 4 });
  const drawn = new TaskManager().map(fetched, (item) => -item - 1, { buffer: 3 });
  const reader = drawn[Symbol.asyncIterator]();
  expect((await finish(reader.next())).value).toBe(-1);
  expect(source.pulled).toBe(1 + 3 + 4);
  expect((await finish(reader.next())).value).toBe(-2);
  expect(source.pulled).toBe(2 + 3 + 4);
});

test('the stages of a pipeline can share a pool with one slot', async () => {
  const pool = new Pool({ concurrency: 1 });
  const results = pool.map(pool.map([1, 2, 3], wait), (item) => sleep(1, item * 2));
  expect(await finish(results.toArray())).toEqual([2, 4, 6]);
});

test('each gives an item its own options', async () => {
  const pool = new Pool({ partitionConcurrency: 1 });
  const each = (name) => ({ partition: name[0] });
  await finish(pool.map(['a1', 'a2', 'b1'], (name) => job(name, 10)(), { each }).toArray());
  expect(log).toEqual(['a1 at 0', 'b1 at 0', 'a2 at 10']);
});

test("items get the pool's retry and timeout", async () => {
  const action = (item, { attempt }) => (attempt === 1 ? never() : item);
  const results = new Pool({ retry: 2, timeout: 50 }).map([1, 2], action);
  expect(await finish(results.toArray())).toEqual([1, 2]);
  expectStuck(2);
});

test('progress counts successes and failures against the total', async () => {
  const onProgress = vi.fn();
  await new Pool().map([1, 0, 1], (item) => item || fail(), { onProgress }).settled();
  expect(onProgress.mock.calls.flat()).toEqual([
    { done: 1, failed: 0, total: 3 },
    { done: 1, failed: 1, total: 3 },
    { done: 2, failed: 1, total: 3 },
  ]);
});

test('the total of a generator is unknown until it ends', async () => {
  const onProgress = ({ total }) => log.push(total);
  const pool = new Pool({ concurrency: 1 });
  await finish(pool.map(counting(3).items(), () => sleep(1), { onProgress }).toArray());
  expect(log).toEqual([undefined, undefined, 3]);
});

test('a throwing onProgress is reported, and the map goes on', async () => {
  expect(await new Pool().map([1], (item) => item, { onProgress: fail }).toArray()).toEqual([1]);
  expect(takeReported()).toEqual([boom]);
});

test('settled carries on past failures, and names each item', async () => {
  expect(await new Pool().map([0, 1], (item) => item || fail()).settled()).toEqual([
    { status: 'rejected', reason: boom, item: 0 },
    { status: 'fulfilled', value: 1, item: 1 },
  ]);
});

test('an item that is too heavy fails alone', async () => {
  const pool = new Pool({ rate: { limit: 5, per: 10, weighted: true } });
  const results = pool.map([9, 1], (item) => item, { each: (weight) => ({ weight }) });
  expect(await results.settled()).toMatchObject([{ reason: expect.any(RangeError) }, { value: 1 }]);
});
