import { Pool, Task, TaskManager } from 'framelane';
import { expect, test, vi } from 'vitest';
import {
  advance,
  expectStuck,
  finish,
  job,
  log,
  never,
  note,
  sleep,
  sleepUnlessAborted,
  timers,
} from './virtual-time.js';

const retry = { attempts: 2, minDelay: 10, jitter: 'none' };

test('a delayed task holds no slot, and starts when its delay ends', async () => {
  const pool = new Pool({ concurrency: 1 });
  pool.run(job('late'), { delay: 200 });
  pool.run(job('soon'), { delay: 100 });
  await finish(pool.run(job('now')));
  expect(log).toEqual(['now at 0', 'soon at 100', 'late at 200']);
});

test('a delay longer than a timer can hold does not fire early', async () => {
  await finish(new Pool().run(job('a'), { delay: 2 ** 32 }));
  expect(log).toEqual([`a at ${2 ** 32}`]);
});

test('many deadlines share one timer', async () => {
  const pool = new Pool({ timeout: 1000 });
  for (const delay of [0, 0, 300, 200, 100]) pool.run(never, { delay });
  await advance();
  expect(timers()).toBe(1);
});

test.for([TaskManager, Pool])('in a $name, a timeout fails the task by name', async (Queue) => {
  const task = new Queue().enroll(new Task('normal', never), { timeout: 100, name: 'tile' });
  const error = await finish(task.promise.catch((error) => error));
  expect(error).toBeInstanceOf(DOMException);
  expect([error.name, error.message]).toEqual([
    'TimeoutError',
    'task "tile" timed out after 100 ms',
  ]);
  expect([task.status, task.signal.reason]).toEqual(['error', error]);
  expectStuck(Queue === Pool ? 1 : 0);
});

test('a timeout counts from the start, not from enrolment', async () => {
  const pool = new Pool({ concurrency: 1, timeout: 100 });
  pool.run(job('a', 90));
  await finish(pool.run(never).catch(() => note('timed out')));
  expect(log).toEqual(['a at 0', 'timed out at 190']);
  expectStuck();
});

test("a task's timeout replaces the pool's", async () => {
  const promise = new Pool({ timeout: 10 }).run(job('a', 500), { timeout: Infinity });
  expect(await finish(promise)).toBe('a');
});

test('a timeout still passes while the pool is paused', async () => {
  const pool = new Pool({ timeout: 100 });
  const promise = pool.run(never).catch(() => note('timed out'));
  await advance();
  pool.pause();
  await finish(promise);
  expect(log).toEqual(['timed out at 100']);
  expectStuck();
});

test('timed-out work keeps its slot, and its result is discarded', async () => {
  const pool = new Pool({ concurrency: 1, timeout: 50 });
  pool
    .run(job('a', 80), { discard: (result) => note(`discard ${result}`) })
    .catch(() => note('error'));
  await finish(pool.run(job('b')));
  expect(log).toEqual(['a at 0', 'error at 50', 'discard a at 80', 'b at 80']);
});

test('each attempt has a timeout and a signal of its own', async () => {
  const signals = [];
  const action = ({ signal, attempt }) => {
    note(`try ${attempt}`);
    signals.push(signal);
    return sleepUnlessAborted(attempt === 1 ? 500 : 90, signal, 'served');
  };
  expect(await finish(new Pool({ timeout: 100, retry }).run(action))).toBe('served');
  expect(log).toEqual(['try 1 at 0', 'try 2 at 110']);
  expect(signals.map((signal) => signal.aborted)).toEqual([true, false]);
});

test('the result of a timed-out attempt does not settle the next one', async () => {
  const discard = vi.fn();
  const action = ({ attempt }) => sleep(attempt === 1 ? 150 : 90, attempt);
  expect(await finish(new Pool({ timeout: 100, retry }).run(action, { discard }))).toBe(2);
  expect(discard.mock.calls).toEqual([[1]]);
});

test('a retry waits for the slot that its own timed-out attempt holds', async () => {
  const pool = new Pool({ concurrency: 1, timeout: 100, retry });
  await finish(pool.run(job('a', 300)).catch(() => {}));
  expect(log).toEqual(['a at 0', 'a at 300']);
});
