/**
 * Every option and setter, against every awkward value. Each entry lists the values that it takes:
 * with those the work must get done, and any other must be refused by name.
 */

import { inspect } from 'node:util';
import { Pool, Task, TaskGroup, TaskManager, WorkerPool } from 'framelane';
import { beforeEach, describe, expect, test } from 'vitest';
import { boom, fail, range } from './values.js';
import { advance, finish, job, log, sleep } from './virtual-time.js';

const HUGE = [2 ** 31, 2 ** 32, 2 ** 53, Number.MAX_VALUE];
const FRACTIONS = [Number.MIN_VALUE, 0.5, 1.5];
const COUNTS = [1, ...HUGE, Infinity];
const POSITIVE = [...FRACTIONS, ...COUNTS];
const NON_NEGATIVE = [0, -0, ...POSITIVE];
const NUMBERS = [-Infinity, -1, ...NON_NEGATIVE];
const WEIGHTS = NON_NEGATIVE.filter((weight) => weight <= 1e12);
const STRINGS = ['', '2', '__proto__'];
const BOOLEANS = [true, false];
const FUNCTIONS = [() => undefined];
const VALUES = [NaN, null, 2n, Symbol('odd'), Object.create(null), [NaN]].concat(
  NUMBERS,
  STRINGS,
  BOOLEANS,
  FUNCTIONS,
);

const finite = (values) => values.filter(Number.isFinite);
const emptyObject = VALUES[4];

/** `use` is given an option's name and value, and returns a promise of 'done' if it can work. */
function tryAll(use, table) {
  test.for(Object.keys(table))('%s', async (name) => {
    for (const value of VALUES) {
      const label = `${name}: ${inspect(value)}`;
      if (table[name].includes(value)) expect(await finish(use(name, value)), label).toBe('done');
      else expect(() => use(name, value), label).toThrow(name);
    }
  });
}

const MISSPELT = { misspelt: [] };
const done = () => 'done';
const twice = (queue, options) => (queue.run(done, options), queue.run(done, options));

const SLOT_OPTIONS = { retry: COUNTS, timeout: POSITIVE, grace: NON_NEGATIVE, priorities: [] };

const TASK_OPTIONS = {
  ...MISSPELT,
  priority: [],
  rank: NUMBERS,
  name: STRINGS,
  signal: [null],
  parent: [],
  timeout: POSITIVE,
  retry: COUNTS,
  weight: WEIGHTS,
  partition: STRINGS,
  discard: FUNCTIONS,
  transfer: VALUES.filter(Array.isArray),
  onYield: FUNCTIONS,
  affinity: [...NUMBERS, ...STRINGS],
};

describe('a manager', () => {
  beforeEach(() => void Object.assign(performance, { measure() {}, clearMeasures() {} }));
  const table = { processLimitTime: NON_NEGATIVE, frames: [] };
  tryAll((name, value) => twice(new TaskManager({ [name]: value })), {
    ...MISSPELT,
    ...table,
    priorities: [],
    maxWait: NON_NEGATIVE,
    whenHidden: [],
    workers: [emptyObject],
    trace: BOOLEANS,
  });
  describe('setter', () =>
    tryAll((name, value) => twice(Object.assign(new TaskManager(), { [name]: value })), table));
  describe('tick', () =>
    tryAll(
      (_, value) => {
        const manager = new TaskManager({ frames: 'manual' });
        const result = manager.run(done);
        manager.tick(value);
        return result;
      },
      { budget: NON_NEGATIVE },
    ));
  describe('yield', () =>
    tryAll((name, value) => new TaskManager().yield({ [name]: value }).then(done), {
      ...MISSPELT,
      priority: [],
      signal: [null],
      parent: [],
    }));
});

describe('a pool', () => {
  const table = { concurrency: COUNTS, maxWeight: POSITIVE, rate: [] };
  tryAll((name, value) => twice(new Pool({ [name]: value }), { partition: 'a' }), {
    ...MISSPELT,
    ...table,
    ...SLOT_OPTIONS,
    partitionConcurrency: COUNTS,
  });
  describe('setter', () =>
    tryAll((name, value) => twice(Object.assign(new Pool(), { [name]: value })), table));
  describe('rate', () =>
    tryAll((name, value) => new Pool({ rate: { limit: 1, per: 9, [name]: value } }).run(done), {
      ...MISSPELT,
      limit: COUNTS,
      per: finite(POSITIVE),
      weighted: BOOLEANS,
    }));
});

describe.each([
  ['a worker pool', (options) => new WorkerPool(options)],
  ["a manager's workers", (workers) => new TaskManager({ workers })],
])('%s', (_, make) =>
  tryAll(
    (name, value) =>
      make({ [name]: value })
        .idle()
        .then(done),
    {
      ...MISSPELT,
      ...SLOT_OPTIONS,
      create: FUNCTIONS,
      size: [1],
      startTimeout: POSITIVE,
      idleTimeout: NON_NEGATIVE,
    },
  ),
);

describe('a group', () => {
  const groupOf = (options) => new TaskGroup({ key: done, run: async () => 'done', ...options });
  tryAll((name, value) => groupOf({ [name]: value }).add().promise, {
    ...MISSPELT,
    concurrency: COUNTS,
    partitionConcurrency: COUNTS,
    maxWeight: POSITIVE,
    grace: NON_NEGATIVE,
    failures: [emptyObject],
  });
  describe('failures', () =>
    tryAll((name, value) => groupOf({ failures: { [name]: value } }).add().promise, {
      attempts: [],
      minDelay: finite(NON_NEGATIVE),
      when: FUNCTIONS,
    }));
  describe('request', () =>
    tryAll((name, value) => groupOf().request(1, { [name]: value }), {
      timeout: [],
      priority: [],
      rank: NUMBERS,
      signal: [null],
      parent: [],
    }));
  describe("job's", () =>
    tryAll((name, value) => Object.assign(groupOf().add(), { [name]: value }).promise, {
      weight: WEIGHTS,
    }));
  describe('callback', () =>
    tryAll(
      (name, value) =>
        groupOf({ [name]: value })
          .idle()
          .then(done),
      {
        key: FUNCTIONS,
        rank: FUNCTIONS,
        partition: FUNCTIONS,
        weight: FUNCTIONS,
        run: FUNCTIONS,
      },
    ));
  describe('what is returned by', () =>
    tryAll(
      (name, value) =>
        groupOf({ [name]: () => value })
          .add()
          .promise.catch(done),
      {
        key: [...NUMBERS, ...STRINGS],
        rank: [...NUMBERS, null],
        partition: STRINGS,
        weight: WEIGHTS,
      },
    ));

  test.for([undefined, null, 5, {}])('refuses to update with %o', (items) => {
    expect(() => groupOf().update(items)).toThrow('items must be iterable');
  });

  test('names a callback that throws something with no text', () => {
    const key = () => {
      throw emptyObject;
    };
    expect(() => groupOf({ key }).add()).toThrow('the key callback');
  });
});

describe.each(Object.entries({ TaskManager, Pool }))('a task in a %s', (_, Queue) => {
  tryAll((name, value) => twice(new Queue(), { [name]: value }), TASK_OPTIONS);

  describe('setter', () =>
    tryAll(
      (name, value) =>
        Object.assign(new Queue().enroll(new Task('normal', done)), { [name]: value }).promise,
      { priority: [], rank: NUMBERS },
    ));

  describe('map', () =>
    tryAll(
      (name, value) => {
        const results = new Queue().map(range(3), done, { [name]: value });
        return results.toArray().then((all) => all[2]);
      },
      {
        ...TASK_OPTIONS,
        buffer: COUNTS,
        ordered: BOOLEANS,
        each: FUNCTIONS,
        onProgress: FUNCTIONS,
      },
    ));

  describe('retry', () => {
    const secondTime = ({ attempt }) => (attempt < 2 ? fail() : 'done');
    const retry = { attempts: 2, minDelay: 5, maxDelay: 9 };
    tryAll((name, value) => new Queue().run(secondTime, { retry: { ...retry, [name]: value } }), {
      ...MISSPELT,
      minDelay: finite(NON_NEGATIVE),
      maxDelay: NON_NEGATIVE,
      factor: [1, 1.5, ...HUGE],
      jitter: [],
    });

    test.for(COUNTS.slice(1))('%d attempts are more than one', async (attempts) => {
      expect(await finish(new Queue().run(secondTime, { retry: attempts }))).toBe('done');
    });

    test.for([NaN, -1, -Infinity, 0.5])('goes ahead if `when` gives %d', async (wait) => {
      const options = { retry: { ...retry, when: () => wait } };
      expect(await finish(new Queue().run(secondTime, options))).toBe('done');
    });

    test.for([Infinity, undefined, null])('gives up if `when` gives %s', async (verdict) => {
      const options = { retry: { ...retry, when: () => verdict } };
      await expect(finish(new Queue().run(secondTime, options))).rejects.toBe(boom);
    });
  });

  test.for(VALUES.filter((value) => !finite(NON_NEGATIVE).includes(value)).map((v) => [v]))(
    'refuses a delay of %o',
    ([delay]) => expect(() => new Queue().run(done, { delay })).toThrow('delay'),
  );

  test.for(HUGE)('a delay or timeout of %d does not overflow a timer', async (time) => {
    const queue = new Queue();
    queue.run(job('early'), { delay: time });
    const result = queue.run(() => sleep(1e6, 'done'), { timeout: time });
    await advance(2e6);
    expect([log, await result]).toEqual([[], 'done']);
  });

  test.for([null, 5, 'normal', [], done].map((v) => [v]))('refuses %o as options', ([options]) => {
    expect(() => new Queue(options)).toThrow('options');
    expect(() => new Queue().run(done, options)).toThrow('options');
    expect(() => new Queue().map([], done, options)).toThrow('options');
  });
});

test('the greatest weight does not blind a rate to the small ones after it', async () => {
  const pool = new Pool({ rate: { limit: 100, per: 1000 } });
  await finish(pool.run(done, { weight: 1e12 }));
  pool.rate = [pool.rate, { limit: 1, per: 10, weighted: true }];
  for (const name of 'abc') pool.run(job(name));
  await finish();
  expect(log).toEqual(['a at 10', 'b at 20', 'c at 30']);
});
