/** What belongs to one attempt of a task, and what happens between two. */

import { Pool, TaskGroup, TaskManager } from 'framelane';
import { describe, expect, test } from 'vitest';
import { boom, fail, range } from './values.js';
import {
  advance,
  expectStuck,
  finish,
  job,
  log,
  never,
  note,
  sleep,
  takeReported,
  timers,
  work,
} from './virtual-time.js';

const promptly = { attempts: 3, minDelay: 0 };

describe.each([TaskManager, Pool])('in a $name', (Queue) => {
  describe('an attempt that has timed out, and runs on beside the next,', () => {
    /** The first attempt comes to `then` while the second is under way. */
    function overlap(then) {
      const action = async (task) => {
        const attempt = task.attempt;
        await sleep(attempt === 1 ? 150 : 80);
        return then(task, attempt);
      };
      return finish(new Queue().run(action, { timeout: 100, retry: promptly }));
    }

    test('adds no stage', async () => {
      const frames = new TaskManager();
      await overlap((parent, attempt) =>
        frames.run(work(`draw ${attempt}`), { parent }).catch(({ name }) => log.push(name)),
      );
      expect(log).toEqual(['TimeoutError', 'draw 2']);
    });

    test('adds no map, and requests no job', async () => {
      const group = new TaskGroup({ key: String, run: async (name) => log.push(name) });
      await overlap((parent, attempt) =>
        Promise.allSettled([
          new Pool().map([1], work(`item ${attempt}`), { parent }).toArray(),
          group.request(`job ${attempt}`, { parent }),
        ]),
      );
      expect(log).toEqual(['item 2', 'job 2']);
    });

    test('does not change the weight', async () => {
      expect(
        await overlap((task, attempt) => (attempt === 1 && (task.weight = 9), task.weight)),
      ).toBe(1);
    });

    test('keeps its own number and signal', async () => {
      await overlap((task) => log.push([task.attempt, task.signal.aborted]));
      expect(log).toEqual([
        [1, true],
        [2, false],
      ]);
    });
  });

  describe('an attempt that throws', () => {
    test.for([undefined, promptly])('cancels its stages, with retry %o', async (retry) => {
      const stages = new Pool();
      const action = (parent) => {
        stages.spawn(work('stage'), { parent, delay: 50 });
        throw boom;
      };
      await expect(finish(new Queue().run(action, { retry }))).rejects.toBe(boom);
      expect(log).toEqual([]);
    });

    test('cancels what a stage that has finished left behind', async () => {
      const stages = new Pool();
      const action = async (parent) => {
        const stage = (own) => void stages.spawn(work(parent.attempt), { parent: own, delay: 100 });
        await stages.run(stage, { parent });
        if (parent.attempt < 3) throw boom;
      };
      await finish(new Queue().run(action, { retry: promptly }));
      expect(log).toEqual([3]);
    });

    test('adds none afterwards, even once a later attempt has succeeded', async () => {
      const stages = new Pool();
      const action = (parent) => {
        const { attempt } = parent;
        sleep(500).then(() => stages.spawn(work(attempt), { parent }));
        if (attempt < 3) throw boom;
      };
      await finish(new Queue().run(action, { retry: promptly }));
      expect(log).toEqual([3]);
    });

    test('has its signal aborted once it is to be retried, and so not the last time', async () => {
      const signals = [];
      const when = async () => log.push(await sleep(5).then(() => signals.at(-1).aborted)) && 0;
      const action = ({ signal }) => (signals.push(signal), fail());
      await finish(new Queue().run(action, { retry: { attempts: 2, when } }).catch(() => {}));
      expect([log, signals.map(({ aborted }) => aborted)]).toEqual([[false], [true, false]]);
    });
  });

  test('through what its action is given, an attempt still acts on the task', async () => {
    const queue = new Queue().on('task:cancel', (cancelled) => log.push(cancelled === task));
    const action = (own) => {
      own.on('abort', (reason) => log.push(reason)).rank = 4;
      log.push(own.uuid === task.uuid);
      queue.cancel(own, 'enough');
    };
    const task = queue.spawn(action, { retry: 2 });
    await finish();
    expect([task.rank, task.status, log]).toEqual([4, 'abort', [true, 'enough', true]]);
  });

  describe('a `when` that is async', () => {
    const failing = (when) => new Queue().spawn(fail, { retry: { attempts: 5, when } });

    test.for([
      [false, 1],
      [true, 5],
      [Infinity, 1],
    ])('is awaited: %s', async ([answer, attempts]) => {
      const task = failing(async () => answer);
      await expect(finish(task.promise)).rejects.toBe(boom);
      expect(task.attempt).toBe(attempts);
    });

    test('gives up if it rejects, and neither failure vanishes', async () => {
      const task = failing(() => Promise.reject('broken'));
      await finish();
      expect([task.attempt, takeReported()]).toEqual([1, ['broken', boom]]);
    });

    test('does not revive a task that is cancelled meanwhile', async () => {
      const task = failing(() => sleep(100, true));
      await advance(50);
      task.abort();
      await finish();
      expect([task.status, task.attempt, timers()]).toEqual(['abort', 1, 0]);
    });
  });
});

test('while `when` is awaited the slot is free, and its wait counts from its answer', async () => {
  const pool = new Pool({ concurrency: 1 });
  const action = ({ attempt }) => (note(`try ${attempt}`), attempt === 1 && fail());
  pool.run(action, { retry: { attempts: 2, when: () => sleep(100, 30) } });
  pool.run(job('other'));
  await finish(pool.idle().then(() => note('idle')));
  expect(log).toEqual(['try 1 at 0', 'other at 0', 'try 2 at 130', 'idle at 130']);
});

describe('work that ignores its signal', () => {
  test('keeps its slot through a slow reply', async () => {
    const pool = new Pool({ concurrency: 6, timeout: 100 });
    let [open, most] = [0, 0];
    const request = () => ((most = Math.max(most, ++open)), sleep(12_000).then(() => open--));
    await finish(Promise.allSettled(range(30).map(() => pool.run(request))));
    expect(most).toBe(6);
  });

  describe.each([
    ['a pool', () => new Pool(), (pool) => pool.spawn(never)],
    ['a group', () => new TaskGroup({ key: String, run: never }), (group) => group.add(1)],
  ])('in %s', (_, make, add) => {
    test("fires 'task:stuck' after 60 s", async () => {
      const task = add(make().on('task:stuck', (stuck) => note(stuck === task)));
      await advance();
      await finish(task.abort());
      expect(log).toEqual(['true at 60000']);
    });

    test('is reported if no one listens', async () => {
      const task = add(make());
      await advance();
      await finish(task.abort());
      expectStuck();
    });
  });
});
