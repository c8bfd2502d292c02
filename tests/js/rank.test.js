import * as fc from 'fast-check';
import { Pool, Task, TaskManager } from 'framelane';
import { describe, expect, test } from 'vitest';
import { sequence } from './simulation/sequence.js';
import { fail, range } from './values.js';
import { advance, finish, job, log, sleep, work } from './virtual-time.js';

describe.each(Object.entries({ TaskManager, Pool }))('in a %s', (_, Queue) => {
  /** Enrols one task for each name, with that rank. */
  function line(ranks, queue = new Queue()) {
    const enroll = ([name, rank]) => [name, queue.enroll(new Task('normal', work(name)), { rank })];
    return Object.fromEntries(Object.entries(ranks).map(enroll));
  }

  async function order() {
    await finish();
    return log.join('');
  }

  test('a lower rank goes first, and no rank counts as 0', async () => {
    line({ a: Infinity, b: 0.5, c: undefined, d: -1e300, e: -Infinity });
    expect(await order()).toBe('edcba');
  });

  test('ties keep the order of enrolment', async () => {
    line({ a: 1, b: 0, c: 1, d: undefined, e: -0, f: 1, g: 0 });
    expect(await order()).toBe('bdegacf');
  });

  test('priority comes before rank', async () => {
    const queue = new Queue();
    queue.run(work('a'), { rank: -100 });
    queue.run(work('b'), { rank: 100, priority: 'essential' });
    expect(await order()).toBe('ba');
  });

  test('a waiting task moves when its rank changes', async () => {
    const { a, c } = line({ a: undefined, b: 1, c: 2 });
    a.rank = 3;
    c.rank = -1;
    expect([a.rank, c.rank, await order()]).toEqual([3, -1, 'cba']);
  });

  test('a task that is ranked into a tie stands by its time of enrolment', async () => {
    const { b, d } = line({ a: undefined, b: 5, c: undefined, d: undefined, e: undefined });
    b.rank = -0;
    d.rank = 9;
    d.rank = 0;
    expect(await order()).toBe('abcde');
  });

  test('a rank that was set before enrolment holds', async () => {
    const queue = new Queue();
    line({ a: 0 }, queue);
    queue.enroll(Object.assign(new Task('normal', work('b')), { rank: -1 }));
    expect(await order()).toBe('ba');
  });

  test('a task takes its rank and its time of enrolment to a new priority', async () => {
    const { a, b, c } = line({ a: 0, b: 0, c: -1, d: -5 });
    for (const task of [b, c, a]) task.priority = 'critical';
    expect([a.priority, await order()]).toEqual(['critical', 'cabd']);
  });

  test('status and terminate go by the new priority', async () => {
    const queue = new Queue();
    line({ a: 1, b: 2 }, queue).a.priority = 'idle';
    expect(queue.status.slice(2, 4).map(({ size }) => size)).toEqual([1, 1]);
    queue.terminate('normal');
    expect(await order()).toBe('a');
  });

  test('an action can re-rank those behind it', async () => {
    const queue = new Queue();
    queue.run(() => (tasks.c.rank = 0));
    const tasks = line({ a: 1, b: 2, c: 3 }, queue);
    expect(await order()).toBe('cab');
  });

  test('a change does not cut a delay short, and counts once it is over', async () => {
    const queue = new Queue();
    const [, b] = [...'ab'].map((name) =>
      queue.enroll(new Task('idle', work(name)), { delay: 99 }),
    );
    b.rank = -1;
    await advance(98);
    expect(log).toEqual([]);
    expect(await order()).toBe('ba');
  });

  test('a task that waits for a retry can be moved', async () => {
    const queue = new Queue();
    const task = queue.enroll(new Task('normal', fail), { retry: { attempts: 2, when: () => 99 } });
    await advance(50);
    task.priority = 'idle';
    queue.terminate('idle');
    expect(task.status).toBe('abort');
  });

  test('a change does nothing to a task that has settled', async () => {
    const task = new Queue().enroll(new Task('normal', sleep, 100), { rank: 1 });
    await finish();
    Object.assign(task, { rank: 2, priority: 'idle', weight: 5 });
    expect([task.status, task.rank, task.priority, task.weight]).toEqual(['done', 1, 'normal', 1]);
  });

  describe.each([{ rank: 5 }, { priority: 'idle' }])(
    '%o, given to a task that has started,',
    (change) => {
      test('orders its next step', async () => {
        const queue = new Queue();
        function* steps(task) {
          yield log.push('first step');
          Object.assign(task, change);
          queue.spawn(work('other'), { rank: 1 });
          yield;
          log.push('last step');
        }
        await finish(queue.run(steps));
        expect(log).toEqual(['first step', 'other', 'last step']);
      });

      test('orders its retry', async () => {
        const queue = new Queue();
        const action = (task) => {
          log.push(`try ${task.attempt}`);
          if (task.attempt > 1) return;
          Object.assign(task, change);
          queue.spawn(work('other'), { rank: 1 });
          fail();
        };
        await finish(queue.run(action, { retry: { attempts: 2, minDelay: 0 } }));
        expect(log).toEqual(['try 1', 'other', 'try 2']);
      });

      test('orders the stages that it adds later', async () => {
        const stages = new Pool();
        const task = new Queue().spawn(async (parent) => {
          await sleep(100);
          stages.spawn(work('stage'), { parent });
          stages.spawn(work('other'), { rank: 1 });
        });
        await advance(50);
        Object.assign(task, change);
        await finish();
        expect(log).toEqual(['other', 'stage']);
      });
    },
  );

  test('any run of changes ends in the order of a stable sort', async () => {
    const priorities = ['critical', 'normal'];
    const place = ({ priority, rank }) => 10 * priorities.indexOf(priority) + rank;
    const change = fc.tuple(
      fc.nat(499),
      fc.oneof(
        fc.record({ rank: fc.integer({ min: -3, max: 3 }) }),
        fc.record({ priority: fc.constantFrom(...priorities) }),
      ),
    );
    const endsSorted = fc.asyncProperty(sequence(change, 4000), async (changes) => {
      log.length = 0;
      const queue = new Queue();
      const tasks = range(500).map((index) => queue.enroll(new Task('normal', work(index))));
      for (const [index, fields] of changes) Object.assign(tasks[index], fields);
      await finish();
      expect(log).toEqual(range(500).sort((a, b) => place(tasks[a]) - place(tasks[b])));
    });
    await fc.assert(endsSorted, { seed: 1, numRuns: 3, unbiased: true });
  });
});

test('a task that is ranked past one that a rate holds back starts at once', async () => {
  const pool = new Pool({ rate: { limit: 10, per: 100, weighted: true } });
  pool.run(job('first'), { weight: 5 });
  pool.run(job('heavy'), { weight: 10 });
  const light = pool.enroll(new Task('normal', job('light')));
  await advance(10);
  light.rank = -1;
  await finish();
  expect(log).toEqual(['first at 0', 'light at 10', 'heavy at 110']);
});

test('tasks that wait for their partition can be re-ranked', async () => {
  const pool = new Pool({ partitionConcurrency: 1 });
  const enroll = (name) => pool.enroll(new Task('normal', job(name, 10)), { partition: 'host' });
  const [, , c] = [...'abc'].map(enroll);
  await advance(5);
  c.rank = -1;
  await finish();
  expect(log).toEqual(['a at 0', 'c at 10', 'b at 20']);
});
