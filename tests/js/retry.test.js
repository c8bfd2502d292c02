import { Pool, Task, TaskManager } from 'framelane';
import { expect, test, vi } from 'vitest';
import { boom, fail, range } from './values.js';
import { advance, finish, job, log, note, now, takeReported, timers } from './virtual-time.js';

const steady = { attempts: 3, minDelay: 100, jitter: 'none' };

/** An action that notes each attempt, and fails the first `failures` of them. */
const flaky = (failures) => (task) => {
  note(`try ${task.attempt}`);
  return task.attempt > failures ? 'served' : Promise.reject(boom);
};

/** The waits between the attempts of a task that always fails. */
async function waitsOf(pool, retry) {
  const starts = [];
  await pool.run(() => fail(starts.push(now())), { retry }).catch(() => {});
  return starts.slice(1).map((start, index) => start - starts[index]);
}

function sampleWaits(retry) {
  const pool = new Pool();
  return finish(Promise.all(range(300).map(() => waitsOf(pool, retry))));
}

test.for([TaskManager, Pool])('a $name tries again until an attempt succeeds', async (Queue) => {
  expect(await finish(new Queue().run(flaky(2), { retry: 5 }))).toBe('served');
  expect(log).toHaveLength(3);
});

test('attempts counts the first, and only the last failure is announced', async () => {
  const onError = vi.fn();
  const promise = new Pool({ retry: 3 }).on('task:error', onError).run(flaky(9));
  await expect(finish(promise)).rejects.toBe(boom);
  expect([log.length, onError.mock.calls.length]).toEqual([3, 1]);
});

test("a task's retry replaces the pool's", async () => {
  await expect(finish(new Pool({ retry: 3 }).run(flaky(9), { retry: 1 }))).rejects.toBe(boom);
  expect(log).toEqual(['try 1 at 0']);
});

test.for([
  [{}, [100, 200, 400, 800]],
  [{ minDelay: 10, factor: 3 }, [10, 30, 90, 270]],
  [{ maxDelay: 300 }, [100, 200, 300, 300]],
])('without jitter, %o backs off by %j', async ([options, waits]) => {
  const retry = { attempts: 5, jitter: 'none', ...options };
  expect(await finish(waitsOf(new Pool(), retry))).toEqual(waits);
});

test.for([
  ['full', 0, 1000],
  ['equal', 500, 1000],
  ['decorrelated', 1000, 3000],
])('%s jitter spreads a 1000 ms back-off from %d to %d', async ([jitter, least, most]) => {
  const waits = (await sampleWaits({ attempts: 2, minDelay: 1000, jitter })).flat();
  const tenths = waits.map((wait) => Math.floor(((wait - least) / (most - least + 1)) * 10));
  expect(new Set(tenths)).toEqual(new Set(range(10)));
});

test.for(['full', 'equal', 'decorrelated'])('maxDelay caps %s jitter', async (jitter) => {
  const waits = await sampleWaits({ attempts: 5, minDelay: 100, maxDelay: 250, jitter });
  expect(Math.max(...waits.flat())).toBeLessThanOrEqual(250);
});

test('when sees each error and attempt, and false gives up', async () => {
  const when = vi.fn((_, attempt) => attempt < 2);
  await finish(waitsOf(new Pool(), { attempts: 9, when }));
  expect(when.mock.calls).toEqual([
    [boom, 1],
    [boom, 2],
  ]);
});

test.for([
  [5000, [5000, 5000]],
  [0, [0, 0]],
  [NaN, [100, 200]],
  [Infinity, []],
])('when returning %d gives waits of %j', async ([verdict, waits]) => {
  const retry = { ...steady, maxDelay: 1000, when: () => verdict };
  expect(await finish(waitsOf(new Pool(), retry))).toEqual(waits);
});

test('a throwing when is reported, and the task fails with its own error', async () => {
  const promise = new Pool().run(() => Promise.reject('busy'), {
    retry: { ...steady, when: fail },
  });
  await expect(finish(promise)).rejects.toBe('busy');
  expect(takeReported()).toEqual([boom]);
});

test('back-off frees the slot', async () => {
  const pool = new Pool({ concurrency: 1, retry: steady });
  pool.run(flaky(1));
  await finish(pool.run(job('other', 10)));
  expect(log).toEqual(['try 1 at 0', 'other at 0', 'try 2 at 100']);
});

test('every attempt passes the rates', async () => {
  await finish(new Pool({ rate: { limit: 1, per: 1000 }, retry: steady }).run(flaky(2)));
  expect(log).toEqual(['try 1 at 0', 'try 2 at 1000', 'try 3 at 2000']);
});

test('a task waits between attempts, and cancel ends the wait', async () => {
  const task = new Pool({ retry: steady }).enroll(new Task('normal', fail));
  await advance(50);
  expect(task.status).toBe('normal');
  task.abort('left');
  await expect(task.promise).rejects.toBe('left');
  expect(timers()).toBe(0);
});

test('a generator starts afresh on each attempt', async () => {
  function* steps(task) {
    yield note('first step');
    return task.attempt < 2 ? fail() : 'served';
  }
  expect(await finish(new Pool({ retry: steady }).run(steps))).toBe('served');
  expect(log).toEqual(['first step at 0', 'first step at 100']);
});
