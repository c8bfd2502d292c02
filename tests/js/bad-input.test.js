import { Pool, Task, TaskManager } from 'framelane';
import { describe, expect, test } from 'vitest';
import { fail } from './values.js';
import { finish, timers } from './virtual-time.js';

/** One case for each bad value, with the name that the error has to give. */
const cases = (table) =>
  Object.entries(table).flatMap(([name, values]) => values.map((value) => ({ name, value })));

const NOT_COUNTS = [NaN, -1, 0, 1.5, '2'];
const BAD_PRIORITIES = [[], ['a', 'a'], [1], 'a'];

test('a task needs a priority and a function', () => {
  expect(() => new Task(1, fail)).toThrow('priority must be a string, not 1');
  expect(() => new Task('normal', 'draw')).toThrow('action must be a function, not "draw"');
});

test.for(
  cases({
    processLimitTime: [NaN, -1, 'fast'],
    maxWait: [NaN, -1],
    priorities: BAD_PRIORITIES,
    frames: [{}, 'auto', null],
    whenHidden: ['stop'],
    budget: [3],
  }),
)('a manager refuses $name: $value', ({ name, value }) => {
  expect(() => new TaskManager({ [name]: value })).toThrow(name);
});

test.for(
  cases({
    concurrency: NOT_COUNTS,
    partitionConcurrency: NOT_COUNTS,
    rate: [
      5,
      { limit: 1 },
      ...NOT_COUNTS.map((limit) => ({ limit, per: 1 })),
      ...[NaN, -1, 0, Infinity].map((per) => [{ limit: 1, per }]),
    ],
    grace: [NaN, -1],
    timeout: [NaN, -1, 0],
    retry: NOT_COUNTS,
    priorities: BAD_PRIORITIES,
    shared: [1],
  }),
)('a pool refuses $name: $value', ({ name, value }) => {
  expect(() => new Pool({ [name]: value })).toThrow(name);
});

test('a refused setting leaves the old one in force', () => {
  const manager = new TaskManager();
  const pool = new Pool({ rate: { limit: 1, per: 5 } });
  expect(() => (manager.processLimitTime = NaN)).toThrow(RangeError);
  expect(() => manager.tick(-1)).toThrow('budget');
  expect(() => (pool.concurrency = 0)).toThrow(RangeError);
  expect(() => (pool.rate = { limit: 1, per: 0 })).toThrow(RangeError);
  expect([manager.processLimitTime, pool.concurrency]).toEqual([3, 6]);
  expect(pool.rate).toEqual({ limit: 1, per: 5 });
});

describe.each([TaskManager, Pool])('a $name', (Queue) => {
  function expectRefusal(call, message) {
    const queue = new Queue().on('task:enroll', fail);
    expect(() => call(queue)).toThrow(message);
    expect([queue.status, timers()]).toEqual([new Queue().status, 0]);
  }

  test.for(
    cases({
      priority: ['hgih', 1],
      delay: [NaN, -1, Infinity],
      timeout: [NaN, -1, 0],
      weight: [NaN, -1],
      retry: [
        ...NOT_COUNTS,
        {},
        ...[{ minDelay: -1 }, { maxDelay: NaN }, { factor: 0 }, { jitter: 'some' }].map((bad) => ({
          attempts: 2,
          ...bad,
        })),
      ],
      signal: [new AbortController()],
      discard: [true],
      timout: [5],
    }),
  )('refuses the task option $name: $value', ({ name, value }) => {
    expectRefusal((queue) => queue.run(fail, { [name]: value }), name);
    expectRefusal((queue) => queue.map([1], fail, { [name]: value }), name);
  });

  test.for(cases({ buffer: NOT_COUNTS, ordered: [1], each: [{}], onProgress: [1] }))(
    'refuses the map option $name: $value',
    ({ name, value }) => expectRefusal((queue) => queue.map([1], fail, { [name]: value }), name),
  );

  test('refuses what is not a task, an action, a source or an event', () => {
    expectRefusal((queue) => queue.enroll(fail), 'must be a Task, not a function');
    expectRefusal((queue) => queue.cancel(null), 'must be a Task, not null');
    expectRefusal((queue) => queue.run(Promise.resolve()), 'action must be a function');
    expectRefusal((queue) => queue.map(5, fail), 'source must be iterable');
    expectRefusal((queue) => queue.map([1]), 'action must be a function');
    expectRefusal((queue) => queue.on('drain', fail), '"drain"');
  });

  test('lists its priorities when given an unknown one', () => {
    const message = 'unknown priority "hgih"; this queue has critical, essential, normal, idle';
    expectRefusal((queue) => queue.enroll(new Task('hgih', fail)), message);
    expectRefusal((queue) => queue.terminate('hgih'), message);
  });

  test('keeps a task where it is when it is moved to an unknown priority', async () => {
    const task = new Queue().enroll(new Task('normal', () => 7));
    expect(() => (task.priority = 'hgih')).toThrow('hgih');
    expect([task.priority, await finish(task.promise)]).toEqual(['normal', 7]);
  });

  test('refuses a task that has been used', async () => {
    const task = new Queue().enroll(new Task('normal', () => {}));
    expect(() => new Queue().enroll(task)).toThrow('already been enrolled');
    await finish();
    expectRefusal((queue) => queue.enroll(task), 'already settled');
  });

  test('takes a task that was refused before', async () => {
    const [queue, task] = [new Queue(), new Task('normal', () => 7)];
    expect(() => queue.enroll(task, { delay: -1 })).toThrow(RangeError);
    expect(await finish(queue.enroll(task).promise)).toBe(7);
  });
});
