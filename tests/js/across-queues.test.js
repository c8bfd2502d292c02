import { Pool, Task, TaskGroup, TaskManager, WorkerTask } from 'framelane';
import { describe, expect, test } from 'vitest';
import { boom, fail } from './values.js';
import { advance, finish, job, log, sleep, spend, takeReported, work } from './virtual-time.js';

const cancelled = { name: 'AbortError' };

describe("another task's cancellation is a failure", () => {
  function pipeline() {
    const [first, second] = [new Pool(), new Pool()];
    const sleeps = first.map([1, 2], () => sleep(30));
    return { first, second, results: second.map(sleeps, String).toArray() };
  }

  test('to the later stage of a pipeline', async () => {
    const { first, results } = pipeline();
    await advance(5);
    first.terminateAll();
    await expect(finish(results)).rejects.toMatchObject(cancelled);
  });

  test('but not once that has been cancelled too', async () => {
    const { first, second, results } = pipeline();
    await advance(5);
    for (const pool of [first, second]) pool.terminateAll();
    await advance(100);
    await expect(results).rejects.toMatchObject(cancelled);
  });

  test('to a job whose stage has a signal of its own', async () => {
    const [pool, controller] = [new Pool(), new AbortController()];
    const run = (_, parent) => pool.run(job('stage', 20), { parent, signal: controller.signal });
    const task = new TaskGroup({ key: String, run }).add(1);
    await advance(5);
    controller.abort();
    await finish();
    expect([task.status, takeReported()]).toEqual(['error', [controller.signal.reason]]);
  });
});

describe('stages', () => {
  test('of an attempt that has timed out do not start', async () => {
    const [jobs, stages] = [new Pool(), new Pool()];
    const action = async (parent) => {
      const { attempt } = parent;
      if (attempt === 1) await sleep(40);
      await stages.run(work(attempt), { parent });
    };
    await finish(jobs.run(action, { timeout: 20, retry: { attempts: 2, jitter: 'none' } }));
    expect(log).toEqual([2]);
  });

  test('of a failed job are cancelled', async () => {
    const pool = new Pool();
    const run = (_, parent) =>
      Promise.all([pool.run(fail, { parent }), pool.run(work('orphan'), { parent, delay: 20 })]);
    await expect(finish(new TaskGroup({ key: String, run }).add(1).promise)).rejects.toBe(boom);
    expect(log).toEqual([]);
  });

  test('for a worker are refused by a pool without workers, whatever their parent', () => {
    const parent = new Task('normal', work('parent'));
    expect(() => new Pool().enroll(new WorkerTask(String), { parent })).toThrow(/"worker"/);
  });

  test('after a yield overrun in the name of their parent', async () => {
    const manager = new TaskManager().on('task:overrun', (task) => log.push(task.name));
    const action = (parent) => manager.yield({ parent }).then(() => spend(10));
    await finish(manager.run(action, { name: 'labels' }));
    expect(log).toEqual(['labels']);
  });
});

test('an update from a job that has just succeeded does not run it again', async () => {
  const group = new TaskGroup({ key: String, run: async () => log.push('ran') });
  group.update([1]);
  group.add(1).on('done', () => group.update([1]));
  await finish(group.idle());
  expect(log).toEqual(['ran']);
});
