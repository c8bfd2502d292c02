import { Pool, Task, TaskManager, TaskPriority, TaskStatus } from 'framelane';
import { describe, expect, test, vi } from 'vitest';
import { boom, fail } from './values.js';
import { advance, finish, log, sleep, takeReported, work } from './virtual-time.js';

test('priorities and statuses are plain strings', () => {
  expect(Object.values(TaskPriority)).toEqual([
    'critical',
    'essential',
    'normal',
    'idle',
    'worker',
  ]);
  expect(Object.values(TaskStatus)).toEqual(['normal', 'running', 'done', 'error', 'abort']);
});

test('each task has a uuid of its own, which stays the same', () => {
  const [a, b] = [new Task('normal', fail), new Task('normal', fail)];
  expect(a.uuid).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  expect(new Set([a.uuid, a.uuid, b.uuid]).size).toBe(2);
});

describe.each([TaskManager, Pool])('in a $name', (Queue) => {
  const enroll = (action, ...args) => new Queue().enroll(new Task('normal', action, ...args));

  test.for([[], [1], [undefined], [[1, 2]], [1, 2, 3]].map((args) => ({ args })))(
    'the action is called with exactly $args',
    async ({ args }) => {
      expect(await finish(enroll((...got) => got, ...args).promise)).toStrictEqual(args);
    },
  );

  test('the action never runs during enroll', async () => {
    enroll(work('a'));
    expect(log).toEqual([]);
    await finish();
    expect(log).toEqual(['a']);
  });

  test('the status goes from normal through running to done', async () => {
    const task = enroll(() => sleep(100));
    expect(task.status).toBe('normal');
    await advance(50);
    expect([task.status, task.attempt]).toEqual(['running', 1]);
    await finish();
    expect(task.status).toBe('done');
  });

  test('run passes the task to its action', async () => {
    const task = await finish(new Queue().run((task) => task, { name: 'a', priority: 'idle' }));
    expect(task).toBeInstanceOf(Task);
    expect([task.name, task.priority]).toEqual(['a', 'idle']);
  });

  describe.each(
    Object.entries({
      plain: (end) => end(),
      async: async (end) => sleep(5).then(end),
      thenable: (end) => ({ then: (resolve) => resolve(end()) }),
      *generator(end) {
        yield;
        return end();
      },
      async *'async generator'(end) {
        yield await sleep(5);
        return end();
      },
    }),
  )('a %s action', (_, action) => {
    test('resolves with its result', async () => {
      const done = vi.fn();
      expect(await finish(enroll(action, () => 7).on('done', done).promise)).toBe(7);
      expect(done.mock.calls).toEqual([[7]]);
    });

    test('rejects with what it throws', async () => {
      const task = enroll(action, fail);
      await expect(finish(task.promise)).rejects.toBe(boom);
      expect(task.status).toBe('error');
    });

    test('goes to reportError if it fails unobserved', async () => {
      enroll(action, fail);
      await finish();
      expect(takeReported()).toEqual([boom]);
    });
  });

  test('an iterator that is no generator is a result like any other', async () => {
    const iterator = [1, 2].values();
    expect(await finish(enroll(() => iterator).promise)).toBe(iterator);
  });

  test('the promise can be asked for after the task has settled', async () => {
    const task = enroll(() => 7);
    await finish();
    expect(await task.promise).toBe(7);
  });

  test("an 'error' listener observes a failure", async () => {
    enroll(fail).on('error', (error) => log.push(error));
    await finish();
    expect([log, takeReported()]).toEqual([[boom], []]);
  });

  test('a throwing action does not stop the tasks behind it', async () => {
    const queue = new Queue();
    queue.enroll(new Task('normal', fail));
    expect(await finish(queue.run(() => 'next'))).toBe('next');
    expect(takeReported()).toEqual([boom]);
  });

  test('a waiting task can change priority', async () => {
    const queue = new Queue();
    queue.run(work('a'));
    queue.enroll(new Task('idle', work('b'))).priority = 'critical';
    await finish();
    expect(log).toEqual(['b', 'a']);
  });

  test('a change of priority does nothing once the task has settled', async () => {
    const task = enroll(() => sleep(100));
    await advance(50);
    task.priority = 'critical';
    await finish();
    task.priority = 'idle';
    expect(task.priority).toBe('critical');
  });
});
