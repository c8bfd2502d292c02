import { getEventListeners } from 'node:events';
import { Pool, Task, TaskManager } from 'framelane';
import { describe, expect, test, vi } from 'vitest';
import { boom, fail, range } from './values.js';
import {
  advance,
  expectStuck,
  finish,
  log,
  never,
  sleep,
  sleepUnlessAborted,
  takeReported,
  work,
} from './virtual-time.js';

describe.each([TaskManager, Pool])('in a $name', (Queue) => {
  test('a cancelled task never runs, and its neighbours do', async () => {
    const queue = new Queue();
    const [, b] = [...'abc'].map((name) => queue.enroll(new Task('normal', work(name))));
    expect(queue.cancel(b)).toBe(b);
    await finish();
    expect([log, b.status]).toEqual([['a', 'c'], 'abort']);
  });

  test('the default reason is an AbortError', async () => {
    const task = new Queue().enroll(new Task('normal', fail));
    task.abort();
    const reason = await task.promise.catch((reason) => reason);
    expect(reason).toBeInstanceOf(DOMException);
    expect(reason.name).toBe('AbortError');
    expect(task.signal.reason).toBe(reason);
  });

  test('a running task rejects at once, and everyone hears the same reason', async () => {
    const task = new Queue().enroll(new Task('normal', never));
    task.on('abort', (reason) => log.push(reason));
    const { promise, signal } = task;
    await advance(50);
    task.abort('moved');
    expect([log, signal.reason]).toEqual([['moved'], 'moved']);
    await expect(promise).rejects.toBe('moved');
  });

  test('cancelling a settled task does nothing', async () => {
    const queue = new Queue().on('task:cancel', fail);
    const task = queue.enroll(new Task('normal', () => 7));
    await finish();
    const successor = queue.run(() => 8);
    task.abort();
    expect([task.status, task.signal.aborted, await task.promise]).toEqual(['done', false, 7]);
    expect(await finish(successor)).toBe(8);
  });

  test('the first reason stands', async () => {
    const task = new Queue().enroll(new Task('normal', fail));
    task.abort('first');
    task.abort('second');
    await expect(task.promise).rejects.toBe('first');
  });

  test('a late result goes to discard, and not to a later task', async () => {
    const queue = new Queue();
    const discard = vi.fn();
    const stale = queue.enroll(new Task('normal', sleep, 9000, 'stale'), { discard });
    await advance(50);
    stale.abort();
    await advance(6000);
    expect(await finish(queue.run(() => sleep(9000, 'fresh')))).toBe('fresh');
    expect(discard.mock.calls).toEqual([['stale']]);
  });

  test('a late failure is neither reported nor discarded', async () => {
    const queue = new Queue().on('task:error', fail);
    const task = queue.enroll(new Task('normal', () => sleep(100).then(fail)), { discard: fail });
    await advance(50);
    task.abort();
    await finish();
    expect([task.status, takeReported()]).toEqual(['abort', []]);
  });

  test('a task that awaits a cancelled task has failed, and is retried and reported', async () => {
    const queue = new Queue();
    const inner = queue.spawn(({ signal }) => sleepUnlessAborted(100, signal));
    const outer = queue.spawn(() => inner.promise, { retry: 3 });
    await advance(50);
    inner.abort();
    await finish();
    expect([outer.status, outer.attempt]).toEqual(['error', 3]);
    expect(takeReported()).toEqual([inner.signal.reason]);
  });

  test("an async generator's finally runs when its step ends", async () => {
    async function* steps() {
      try {
        yield await sleep(100);
        log.push('second step');
      } finally {
        log.push('finally');
      }
    }
    const task = new Queue().enroll(new Task('normal', steps));
    await advance(50);
    task.abort();
    await finish();
    expect(log).toEqual(['finally']);
  });

  test('a signal cancels its waiting and running tasks, with its reason', async () => {
    const queue = new Queue();
    const controller = new AbortController();
    const { signal } = controller;
    const running = queue.run((task) => sleepUnlessAborted(100, task.signal), { signal });
    await advance(50);
    const waiting = queue.run(fail, { signal });
    controller.abort('left');
    await expect(running).rejects.toBe('left');
    await expect(waiting).rejects.toBe('left');
  });

  test('a signal that has already aborted cancels at once', async () => {
    const promise = new Queue().run(work('a'), { signal: AbortSignal.abort(boom) });
    await expect(finish(promise)).rejects.toBe(boom);
    expect(log).toEqual([]);
  });

  test('many tasks put one listener on a signal, and leave none', async () => {
    const queue = new Queue();
    const { signal } = new AbortController();
    for (const name of range(100)) queue.run(work(name), { signal });
    expect(getEventListeners(signal, 'abort')).toHaveLength(1);
    await finish();
    expect(getEventListeners(signal, 'abort')).toHaveLength(0);
  });

  test('terminate cancels the waiting and running tasks of one priority', async () => {
    const queue = new Queue();
    const tasks = [queue.enroll(new Task('idle', never))];
    await advance(50);
    tasks.push(queue.enroll(new Task('idle', fail)));
    tasks.push(queue.enroll(new Task('idle', fail), { delay: 100 }));
    tasks.push(queue.enroll(new Task('normal', work('other'))));
    queue.terminate('idle');
    tasks.push(queue.enroll(new Task('idle', work('later'))));
    await finish();
    expect(tasks.map((task) => task.status)).toEqual(['abort', 'abort', 'abort', 'done', 'done']);
    expectStuck(Queue === Pool ? 1 : 0);
  });

  test('terminateAll cancels every priority, and the queue stays usable', async () => {
    const queue = new Queue();
    for (const priority of ['critical', 'normal', 'idle']) queue.run(work('stale'), { priority });
    queue.terminateAll();
    await finish(queue.run(work('fresh')));
    expect(log).toEqual(['fresh']);
  });
});
