import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Pool, Task, TaskManager, WorkerPool } from 'framelane';
import { describe, expect, test, vi } from 'vitest';
import { Kind, TAG } from '../../src/js/workers/protocol.ts';
import { boom, range } from './values.js';
import { advance, finish, log, never, work } from './virtual-time.js';

vi.setConfig({ testTimeout: 120_000 });

const names = (count) => range(count).map((index) => `p${index}`);

function expectRangeError(call, message) {
  expect(call).toThrow(RangeError);
  expect(call).toThrow(message);
}

test('a queue holds 16,000,000 tasks, refuses one more, and stays usable', async () => {
  // In a process of its own, because wasm memory never shrinks.
  const program = `
    import { Pool, Task } from 'framelane';
    const pool = new Pool();
    const action = () => 'ran';
    const enroll = () => pool.enroll(new Task('idle', action));
    pool.pause();
    let last;
    let refusal;
    try {
      for (let count = 0; count <= 16e6; count++) last = enroll();
    } catch (error) {
      refusal = String(error);
    }
    const held = pool.status.at(-1).size;
    last.abort();
    const result = pool.run(action);
    pool.terminate('idle');
    pool.resume();
    console.log(JSON.stringify({ refusal, held, result: await result }));`;
  const flags = ['--max-old-space-size=3000', '--max-semi-space-size=64', '--input-type=module'];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, '--eval', program], {
    cwd: import.meta.dirname,
  });
  expect(JSON.parse(stdout)).toEqual({
    refusal: 'RangeError: the queue is full: it holds at most 16000000 tasks',
    held: 16_000_000,
    result: 'ran',
  });
});

test.for(Object.entries({ TaskManager, Pool }))('a %s has 255 priorities', async ([, Queue]) => {
  expectRangeError(() => new Queue({ priorities: names(256) }), /priorities.*255/);
  const queue = new Queue({ priorities: names(255) });
  for (const priority of names(255).reverse()) queue.run(work(priority), { priority });
  await finish();
  expect(log).toEqual(names(255));
});

test("a worker pool's 255 priorities include 'worker'", () => {
  expectRangeError(() => new WorkerPool({ priorities: names(255) }), /priorities.*255/);
  expect(new WorkerPool({ priorities: names(254) }).status).toHaveLength(255);
});

describe('workers', () => {
  /** Answers each call with its own number. */
  class NumberedWorker extends EventTarget {
    constructor(number) {
      super();
      this.number = number;
      this.#reply(Kind.Ready);
    }

    /** A call without arguments takes two places. */
    postMessage([, , first, calls]) {
      const outcomes = range(calls.length / 2).flatMap((index) => [first + index, this.number]);
      this.#reply(Kind.Report, outcomes, 0, 10, 0);
    }

    terminate() {}

    #reply(...message) {
      const event = new MessageEvent('message', { data: [TAG, ...message] });
      setTimeout(() => this.dispatchEvent(event), 10);
    }
  }

  async function workersUsed(options) {
    let made = 0;
    const pool = new WorkerPool({ create: () => new NumberedWorker(made++), ...options });
    const calls = range(600).map((affinity) => pool.run('number', [], { affinity }));
    calls.push(...range(600).map(() => pool.run('number', [])));
    return [new Set(await finish(Promise.all(calls))).size, made];
  }

  test('a pool uses up to 256', async () => {
    expectRangeError(() => new WorkerPool({ size: 257 }), /size.*256/);
    expect(await workersUsed({ size: 256 })).toEqual([256, 256]);
  });

  test('a machine with more cores gets 256', async () => {
    vi.stubGlobal('navigator', { hardwareConcurrency: 1024 });
    expect(await workersUsed()).toEqual([256, 256]);
  });
});

test('a shared pool has up to 1,024 slots, and stays usable when refused more', async () => {
  const request = (_name, _options, hold) => Promise.resolve().then(hold);
  vi.stubGlobal('navigator', { locks: { request } });
  expectRangeError(() => new Pool({ shared: 'api', concurrency: 1025 }), /concurrency.*1024/);
  const pool = new Pool({ shared: 'api', concurrency: 1024 });
  expectRangeError(() => (pool.concurrency = Infinity), /concurrency.*1024/);
  for (let count = 0; count < 1030; count++) pool.run(never);
  await advance();
  expect(pool.status[2]).toEqual({ priority: 'normal', size: 6, running: 1024 });
});

describe.each([
  ['a chain of 100,000 parents', (tasks) => tasks.at(-1)],
  ['a parent of 100,000', (tasks) => tasks[0]],
])('%s', (_, nextParent) => {
  test('passes on priority, rank and cancellation across queues', async () => {
    const queues = [new Pool(), new TaskManager()];
    const tasks = [];
    for (const index of range(100_000)) {
      const options = { parent: nextParent(tasks) };
      tasks.push(queues[index % 2].enroll(new Task('normal', never), options));
    }
    Object.assign(tasks[0], { priority: 'idle', rank: 3 }).abort(boom);
    const fates = new Set(tasks.map((task) => `${task.priority} ${task.rank} ${task.status}`));
    expect([...fates]).toEqual(['idle 3 abort']);
    await expect(tasks.at(-1).promise).rejects.toBe(boom);
    await Promise.all(queues.map((queue) => queue.idle()));
  });
});
