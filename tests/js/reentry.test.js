import { Pool, Task, TaskManager } from 'framelane';
import { describe, expect, test, vi } from 'vitest';
import { boom, fail } from './values.js';
import { finish, log, takeReported, timers, work } from './virtual-time.js';

describe.each([TaskManager, Pool])('in a $name', (Queue) => {
  test('a task enrols another, which waits its turn by priority', async () => {
    const queue = new Queue();
    queue.run(() => {
      queue.run(work('urgent'), { priority: 'critical' });
      log.push('first');
    });
    queue.run(work('second'));
    await finish();
    expect(log).toEqual(['first', 'urgent', 'second']);
  });

  test('a task cancels the next one', async () => {
    const queue = new Queue();
    queue.run(() => next.abort());
    const next = queue.enroll(new Task('normal', work('next')));
    await finish(queue.run(work('last')));
    expect(log).toEqual(['last']);
  });

  describe.each(
    Object.entries({
      plain: (act) => act(),
      async: async (act) => act(),
      *generator(act) {
        yield;
        return act();
      },
    }),
  )('a %s action', (_, action) => {
    test('cancels itself and enrols a successor, and its result is discarded', async () => {
      const queue = new Queue();
      const discard = vi.fn();
      let successor;
      const replace = () => {
        task.abort();
        successor = queue.run(() => 'fresh');
        return 'stale';
      };
      const task = queue.enroll(new Task('normal', action, replace), { discard });
      await finish(queue.idle());
      expect([task.status, await successor]).toEqual(['abort', 'fresh']);
      expect(discard.mock.calls).toEqual([['stale']]);
    });

    test.for(['terminateAll', 'dispose'])('calls %s on its own queue', async (method) => {
      const queue = new Queue();
      const task = queue.enroll(new Task('normal', action, () => queue[method]()));
      const other = queue.enroll(new Task('idle', fail), { delay: 500 });
      await finish(queue.idle());
      expect([task.status, other.status, timers()]).toEqual(['abort', 'abort', 0]);
    });
  });

  test('a generator that cancels itself stops at its next yield', async () => {
    await finish(
      new Queue()
        .run(function* (task) {
          try {
            task.abort();
            yield;
            log.push('next step');
          } finally {
            log.push('finally');
          }
        })
        .catch(work('rejected')),
    );
    expect(log).toEqual(['finally', 'rejected']);
  });

  test('what a listener enrols during terminate is not swept away', async () => {
    const queue = new Queue();
    queue.enroll(new Task('normal', fail)).on('abort', () => queue.run(work('replacement')));
    queue.enroll(new Task('normal', fail));
    queue.terminate('normal');
    await finish();
    expect(log).toEqual(['replacement']);
  });

  test("a 'task:enroll' listener can turn a task away", async () => {
    const queue = new Queue().on('task:enroll', (task) => task.abort('refused'));
    await expect(finish(queue.run(fail))).rejects.toBe('refused');
  });

  test("an 'idle' listener can enrol more", async () => {
    const queue = new Queue().once('idle', () => queue.run(work('b')));
    await finish(queue.run(work('a')));
    expect(log).toEqual(['a', 'b']);
  });

  test.for(['task:enroll', 'task:process', 'task:error', 'idle'])(
    "a '%s' listener can dispose of the queue",
    async (event) => {
      const queue = new Queue().on(event, () => queue.dispose());
      queue.enroll(new Task('normal', fail).on('error', () => {}));
      await finish(queue.idle());
      expect(() => queue.run(fail)).toThrow(/disposed/);
    },
  );

  test("a retry's when can cancel the task", async () => {
    const retry = { attempts: 3, when: () => (task.abort(), true) };
    const queue = new Queue();
    const task = queue.enroll(new Task('normal', fail), { retry });
    await finish(queue.idle());
    expect([task.status, task.attempt]).toEqual(['abort', 1]);
  });

  test('a throwing discard is reported', async () => {
    new Queue().run((task) => task.abort(), { discard: fail });
    await finish();
    expect(takeReported()).toEqual([boom]);
  });
});

test('tick from inside a task runs nothing', () => {
  const manager = new TaskManager({ frames: 'manual' });
  manager.run(() => log.push(`more: ${manager.tick()}`));
  manager.run(work('next'));
  manager.tick();
  expect(log).toEqual(['more: true', 'next']);
});
