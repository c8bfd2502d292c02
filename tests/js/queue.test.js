import { Pool, Task, TaskManager } from 'framelane';
import { describe, expect, test, vi } from 'vitest';
import { boom, fail } from './values.js';
import {
  advance,
  finish,
  installDisplay,
  log,
  never,
  sleep,
  takeReported,
  timers,
  work,
} from './virtual-time.js';

describe.each([TaskManager, Pool])('a $name', (Queue) => {
  test('runs tasks by priority, then in order of enrolment', async () => {
    const queue = new Queue();
    for (const name of ['idle', 'normal 1', 'critical', 'normal 2', 'essential']) {
      queue.run(work(name), { priority: name.split(' ')[0] });
    }
    await finish();
    expect(log).toEqual(['critical', 'essential', 'normal 1', 'normal 2', 'idle']);
  });

  test('spawns a task that its action is given too, to be moved or cancelled', async () => {
    const queue = new Queue();
    const [first, second, third] = [1, 2, 3].map((n) => queue.spawn((task) => (log.push(n), task)));
    third.rank = -1;
    second.abort();
    expect(await finish(first.promise)).toBe(first);
    expect(log).toEqual([3, 1]);
  });

  test('reports the failure of a spawned task that no one observes', async () => {
    await finish(void new Queue().spawn(fail));
    expect(takeReported()).toEqual([boom]);
  });

  test('says whether it is paused, and whether it is disposed', () => {
    const queue = new Queue();
    const after = (method) => (queue[method](), `${queue.paused} ${queue.disposed}`);
    const methods = ['terminateAll', 'pause', 'resume', 'dispose'];
    expect(methods.map(after)).toEqual(['false false', 'true false', 'false false', 'false true']);
  });

  test('takes priorities of its own', async () => {
    const queue = new Queue({ priorities: ['near', 'far'] });
    for (const priority of ['far', 'near']) queue.run(work(priority), { priority });
    await finish();
    expect(log).toEqual(['near', 'far']);
  });

  test('counts waiting and running tasks, highest priority first', async () => {
    const queue = new Queue({ priorities: ['near', 'far'] });
    queue.run(never, { priority: 'far' });
    await advance(50);
    queue.run(never, { priority: 'near' });
    queue.run(never, { priority: 'near', delay: 10 });
    expect(queue.status).toEqual([
      { priority: 'near', size: 2, running: 0 },
      { priority: 'far', size: 0, running: 1 },
    ]);
  });

  test('starts nothing while paused, and lets running work end', async () => {
    const queue = new Queue();
    const running = queue.run(() => sleep(100, 'ended'));
    await advance(50);
    queue.pause();
    queue.run(work('a'));
    expect([await finish(running), log]).toEqual(['ended', []]);
    queue.resume();
    await finish();
    expect(log).toEqual(['a']);
  });

  test('is idle from the start', async () => {
    await expect(new Queue().idle()).resolves.toBeUndefined();
  });

  test('is idle only when async and delayed work has ended', async () => {
    const queue = new Queue();
    queue.run(() => sleep(100).then(work('async')));
    queue.run(work('delayed'), { delay: 200 });
    await finish(queue.idle().then(work('idle')));
    expect(log).toEqual(['async', 'delayed', 'idle']);
  });

  test('tells the story of its tasks in events', async () => {
    const queue = new Queue();
    for (const event of ['task:enroll', 'task:cancel', 'task:process']) {
      queue.on(event, (task) => log.push(`${event} ${task.name}`));
    }
    queue.on('task:error', (error, task) => log.push(`task:error ${task.name} ${error.message}`));
    queue.on('idle', work('idle'));
    queue.enroll(new Task('normal', () => {}), { name: 'a' });
    queue.enroll(new Task('normal', fail), { name: 'b' });
    queue.enroll(new Task('normal', fail), { name: 'c' }).abort();
    await finish();
    expect(log).toEqual([
      'task:enroll a',
      'task:enroll b',
      'task:enroll c',
      'task:cancel c',
      'task:process a',
      'task:error b boom',
      'task:process b',
      'idle',
    ]);
  });

  test('announces terminations', () => {
    const queue = new Queue()
      .on('task:cancel', work('cancel'))
      .on('terminate:priority', (priority) => log.push(priority))
      .on('terminate:all', work('all'));
    queue.enroll(new Task('idle', fail));
    queue.enroll(new Task('normal', fail));
    queue.terminate('idle');
    queue.terminateAll();
    expect(log).toEqual(['cancel', 'idle', 'cancel', 'all']);
  });

  test('calls a listener once with once, and no more after off', () => {
    const [always, first] = [vi.fn(), vi.fn()];
    const queue = new Queue().on('terminate:all', always).once('terminate:all', first);
    queue.terminateAll();
    queue.terminateAll();
    queue.off('terminate:all', always).terminateAll();
    expect([always.mock.calls.length, first.mock.calls.length]).toEqual([2, 1]);
  });

  test('calls listeners in order, but none that was added or removed during the event', () => {
    const queue = new Queue();
    const [added, removed, last] = ['added', 'removed', 'last'].map((name) => work(name));
    const first = () => {
      log.push('first');
      queue.off('terminate:all', removed).on('terminate:all', added);
    };
    for (const listener of [first, removed, last]) queue.once('terminate:all', listener);
    queue.terminateAll();
    queue.terminateAll();
    expect(log).toEqual(['first', 'last', 'added']);
  });

  test('calls a listener that is added twice once, in its later place', () => {
    const [a, b] = [work('a'), work('b')];
    const queue = new Queue();
    for (const listener of [a, b, a]) queue.on('terminate:all', listener);
    queue.terminateAll();
    expect(log).toEqual(['b', 'a']);
  });

  test('reports a throwing listener, and carries on', async () => {
    const queue = new Queue().once('task:process', fail).on('task:process', work('heard'));
    queue.run(work('a'));
    queue.run(work('b'));
    await finish();
    expect([log, takeReported()]).toEqual([['a', 'heard', 'b', 'heard'], [boom]]);
  });

  test('holds no timer once its work is done', async () => {
    const queue = new Queue();
    queue.run(() => sleep(10), { timeout: 60_000 });
    await advance(100);
    expect(timers()).toBe(0);
  });

  test.for(['terminateAll', 'dispose', Symbol.dispose].map((method) => ({ method })))(
    'holds no timer or frame request after $method',
    async ({ method }) => {
      const display = installDisplay();
      const queue = new Queue();
      queue.run(fail);
      queue.run(fail, { delay: 60_000 });
      queue[method]();
      await queue.idle();
      expect([timers(), display.requests.size]).toEqual([0, 0]);
    },
  );

  test('does not wait for work that ignores dispose', async () => {
    const queue = new Queue();
    const discard = vi.fn();
    const task = queue.enroll(new Task('normal', sleep, 100, 'late'), { discard });
    await advance(50);
    queue.dispose();
    queue.dispose();
    await queue.idle();
    await finish();
    expect([task.status, discard.mock.calls]).toEqual(['abort', [['late']]]);
  });

  test('refuses work once disposed', () => {
    const queue = new Queue();
    queue.dispose();
    expect(() => queue.run(fail)).toThrow(/disposed/);
    expect(() => queue.map([], fail)).toThrow(/disposed/);
    expect(queue.status.every(({ size, running }) => size + running === 0)).toBe(true);
  });
});
