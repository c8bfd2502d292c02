import { Pool, Task, TaskManager } from 'framelane';
import { expect, test } from 'vitest';
import { fail } from './values.js';
import { advance, finish, log, spend, work } from './virtual-time.js';

test('time in which nothing waited does not count towards maxWait', async () => {
  const manager = new TaskManager({ frames: 'manual', maxWait: 50 });
  const enroll = (...priorities) =>
    priorities.forEach((priority) => manager.enroll(new Task(priority, work(priority))));
  enroll('critical', 'idle');
  manager.tick(0);
  manager.terminateAll();
  await advance(80);
  enroll('idle', 'critical', 'critical');
  manager.tick();
  expect(log.slice(1)).toEqual(['critical', 'critical', 'idle']);
});

test('an async generator resumes ahead of later tasks', async () => {
  const manager = new TaskManager();
  manager.run(async function* () {
    for (const step of [1, 2, 3]) yield log.push(step);
  });
  await finish(manager.run(work('later')));
  expect(log).toEqual([1, 2, 3, 'later']);
});

test('a finally block that yields runs to its end on cancel', () => {
  const manager = new TaskManager({ frames: 'manual' });
  function* action() {
    try {
      yield;
    } finally {
      yield log.push('flushing');
      log.push('closed');
    }
  }
  const task = manager.enroll(new Task('normal', action));
  manager.tick(0);
  task.abort();
  expect(log).toEqual(['flushing', 'closed']);
});

test('a once listener is called once, even if an earlier listener causes its event', () => {
  const pool = new Pool();
  const [first, second] = [1, 2].map((name) => pool.enroll(new Task('normal', work(name))));
  pool.on('task:cancel', () => second.abort()).once('task:cancel', work('heard'));
  first.abort();
  expect(log).toEqual(['heard']);
});

test('a start that a rate refuses counts as an attempt', async () => {
  const pool = new Pool({ rate: { limit: 10, per: 10, weighted: true } });
  const when = (_, attempt) => log.push(attempt) < 2;
  const result = pool.run(work('ran'), { weight: 5, retry: { attempts: 5, when } });
  pool.rate = { limit: 1, per: 10, weighted: true };
  await expect(finish(result)).rejects.toThrow(/weight 5/);
  expect(log).toEqual([1, 2]);
});

test('an attempt that times out while its `when` runs is retried once', async () => {
  const manager = new TaskManager({ frames: 'manual' });
  let asked = 0;
  function when() {
    if (asked++) return true;
    spend(20);
    manager.tick();
    return true;
  }
  const retry = { attempts: 2, minDelay: 5, jitter: 'none', when };
  const action = async ({ attempt }) => (attempt === 1 ? fail() : 'second');
  const result = manager.run(action, { timeout: 10, retry });
  manager.tick();
  await advance(100);
  manager.tick();
  expect(await finish(result)).toBe('second');
  expect(manager.status.every(({ size }) => size === 0)).toBe(true);
});

test('a start that a rate refuses can be terminated from its own `when`', async () => {
  const pool = new Pool({ rate: { limit: 10, per: 10, weighted: true } });
  const retry = { attempts: 2, when: () => (pool.terminateAll(), true) };
  const refused = pool.run(work('refused'), { weight: 5, retry });
  pool.rate = { limit: 1, per: 10, weighted: true };
  await expect(finish(refused)).rejects.toMatchObject({ name: 'AbortError' });
  expect(pool.status.map(({ size, running }) => size + running)).toEqual([0, 0, 0, 0]);
  expect(await finish(pool.run(work('next')))).toBe('next');
});
