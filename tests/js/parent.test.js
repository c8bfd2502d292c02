import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Pool, Task, TaskManager } from 'framelane';
import { describe, expect, test } from 'vitest';
import { boom, range } from './values.js';
import { advance, expectStuck, finish, log, never, sleep, timers, work } from './virtual-time.js';

/** A parent that stays in line for as long as the test likes. */
function waitingParent(options, queue = new Pool()) {
  queue.pause();
  return queue.enroll(new Task('normal', never), options);
}

describe.each(Object.entries({ TaskManager, Pool }))('a child in a %s', (_, Queue) => {
  const child = (options, queue = new Queue(), action = never) =>
    queue.enroll(new Task('normal', action), options);
  const place = ({ priority, rank }) => [priority, rank];

  test("starts with its parent's priority and rank", () => {
    const parent = waitingParent({ priority: 'idle', rank: 4 });
    expect(place(child({ parent }))).toEqual(['idle', 4]);
  });

  test.for([{ rank: -1 }, { priority: 'critical' }])('moves up with its parent: %o', async (to) => {
    const [queue, parent] = [new Queue(), waitingParent()];
    queue.run(work('stranger'));
    queue.run(work('child'), { parent });
    Object.assign(parent, to);
    await finish();
    expect(log).toEqual(['child', 'stranger']);
  });

  test('follows a parent that is running', async () => {
    const parent = new Pool().enroll(new Task('normal', never));
    await advance();
    const task = child({ parent, delay: 100 });
    Object.assign(parent, { priority: 'idle', rank: 2 });
    expect(place(task)).toEqual(['idle', 2]);
  });

  test('follows its grandparent', () => {
    const top = waitingParent();
    const task = child({ parent: waitingParent({ parent: top }) });
    Object.assign(top, { priority: 'idle', rank: 2 });
    top.abort();
    expect([...place(task), task.status]).toEqual(['idle', 2, 'abort']);
  });

  test('keeps a priority or a rank of its own, and follows in the other', () => {
    const parent = waitingParent();
    const tasks = [child({ parent, rank: 7 }), child({ parent, priority: 'critical' })];
    Object.assign(parent, { priority: 'idle', rank: 2 });
    expect(tasks.flatMap(place)).toEqual(['idle', 7, 'critical', 2]);
  });

  test('stays where it is if its queue lacks the priority', () => {
    const parent = waitingParent({ priority: 'far' }, new Pool({ priorities: ['near', 'far'] }));
    const task = child({ parent });
    parent.priority = 'near';
    expect(task.priority).toBe('normal');
  });

  test("is cancelled with its parent's reason, waiting or running", async () => {
    const parent = waitingParent();
    const running = child({ parent });
    await advance(50);
    const waiting = child({ parent });
    expect([running.status, waiting.status]).toEqual(['running', 'normal']);
    parent.abort(boom);
    expect(running.signal.reason).toBe(boom);
    await expect(waiting.promise).rejects.toBe(boom);
  });

  test.for(['terminateAll', 'dispose'])("is cancelled by %s on its parent's queue", (method) => {
    const home = new Pool();
    const task = child({ parent: waitingParent({}, home) });
    home[method]();
    expect([task.status, timers()]).toEqual(['abort', 0]);
  });

  test('never runs if its parent was cancelled before it came', async () => {
    const parent = waitingParent();
    parent.abort(boom);
    await expect(finish(new Queue().run(work('child'), { parent }))).rejects.toBe(boom);
    expect(log).toEqual([]);
  });

  test('is cancelled when its parent times out', async () => {
    const parent = new Pool().enroll(new Task('normal', never), { timeout: 50 });
    const task = child({ parent: parent.on('error', () => {}) });
    await expect(finish(task.promise)).rejects.toMatchObject({ name: 'TimeoutError' });
    expect(task.status).toBe('abort');
    expectStuck(Queue === Pool ? 2 : 1);
  });

  test('runs on after its parent has finished', async () => {
    const parent = new Pool().enroll(new Task('normal', () => {}));
    const task = child({ parent }, new Queue(), () => sleep(100, 'late'));
    await advance(50);
    parent.abort();
    expect(await finish(task.promise)).toBe('late');
  });

  test('then follows its grandparent, except in what its parent did not', async () => {
    const grandparent = waitingParent();
    const parent = new Pool().spawn(() => {}, { parent: grandparent, rank: 3 });
    const early = child({ parent, delay: 100 });
    await advance(50);
    const tasks = [early, child({ parent })];
    Object.assign(grandparent, { priority: 'idle', rank: 8 }).abort();
    for (const task of tasks) expect([...place(task), task.status]).toEqual(['idle', 3, 'abort']);
    expect(child({ parent }).status).toBe('abort');
  });

  test('changes neither its parent nor its sibling', () => {
    const parent = waitingParent();
    const [task, sibling] = [child({ parent }), child({ parent })];
    Object.assign(task, { priority: 'idle', rank: 2 }).abort();
    for (const other of [parent, sibling]) {
      expect([...place(other), other.status]).toEqual(['normal', 0, 'normal']);
    }
  });

  test('has been cancelled by the time that its parent says so', () => {
    const parent = waitingParent().on('abort', () => log.push(task.status));
    const task = child({ parent });
    parent.abort();
    expect(log).toEqual(['abort']);
  });

  test('cannot be its own ancestor', () => {
    const [queue, task] = [new Queue(), new Task('normal', never)];
    expect(() => queue.enroll(task, { parent: task })).toThrow('parent');
    expect(() => queue.enroll(task, { parent: child({ parent: task }) })).toThrow('parent');
  });

  test('is not held by a long-lived parent once it has finished', async () => {
    setFlagsFromString('--expose-gc');
    const [queue, parent] = [new Queue(), waitingParent()];
    const children = range(20).map(() => new WeakRef(child({ parent }, queue, () => {})));
    await finish(queue.idle());
    await new Promise(setImmediate);
    runInNewContext('gc')();
    expect(children.filter((reference) => reference.deref())).toEqual([]);
    expect(parent.status).toBe('normal');
  });
});

test('a yield is cancelled with its parent', async () => {
  const parent = waitingParent();
  const resumed = new TaskManager({ frames: 'manual' }).yield({ parent });
  parent.abort(boom);
  await expect(resumed).rejects.toBe(boom);
});

describe('a map with a parent', () => {
  const silent = { [Symbol.asyncIterator]: () => ({ next: never }) };

  test('gives each item the rank that the parent has by then', async () => {
    const parent = waitingParent({ rank: 1 });
    const rankOf = (_, task) => sleep(10, task.rank);
    const ranks = new Pool({ concurrency: 1 }).map(range(3), rankOf, { parent }).toArray();
    await advance(5);
    parent.rank = 2;
    expect(await finish(ranks)).toEqual([1, 2, 2]);
  });

  test('is cancelled with it while waiting for its source', async () => {
    const parent = waitingParent();
    const results = new Pool().map(silent, never, { parent }).toArray();
    parent.abort(boom);
    await expect(results).rejects.toBe(boom);
  });

  test('can be terminated after the parent has moved to a priority that its queue lacks', async () => {
    const [pool, parent] = [new Pool({ priorities: ['normal'] }), waitingParent()];
    const results = pool.map(silent, never, { parent }).toArray();
    results.catch(({ name }) => log.push(name));
    parent.priority = 'idle';
    pool.terminateAll();
    await advance();
    expect(log).toEqual(['AbortError']);
  });
});
