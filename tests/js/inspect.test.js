import { Pool, Task, TaskGroup, TaskManager } from 'framelane';
import { describe, expect, test, vi } from 'vitest';
import { advance, finish, job, log, never, sleep, spend, takeReported } from './virtual-time.js';

/** The reports, with each task's name in its place. */
const inspect = (queue, options) =>
  queue.inspect(options).map(({ task, ...report }) => ({ name: task.name, ...report }));
const names = (queue, options) => inspect(queue, options).map(({ name }) => name);

describe('a task waits for', () => {
  test.for([
    ['slot', { concurrency: 1 }, {}, {}],
    ['partition', { partitionConcurrency: 1 }, { partition: 'a' }, { partition: 'a' }],
    ['weight', { maxWeight: 3 }, { weight: 2 }, {}],
    ['rate', { rate: { limit: 1, per: 100 } }, {}, { remaining: 70 }],
  ])('%s', async ([waitingFor, limits, options, facts]) => {
    const pool = new Pool(limits);
    for (const name of ['first', 'second']) pool.run(never, { name, ...options });
    await advance(30);
    expect(inspect(pool)).toEqual([
      { name: 'first', state: 'running', partition: facts.partition },
      { name: 'second', state: 'waiting', waitingFor, ...facts },
    ]);
  });

  test('delay, and retry', async () => {
    const pool = new Pool({ retry: { attempts: 2, minDelay: 50, jitter: 'none' } });
    pool.run(never, { name: 'delayed', delay: 100 });
    pool.run(() => Promise.reject(), { name: 'retried' });
    pool.run(() => Promise.reject(), { name: 'undecided', retry: { attempts: 2, when: never } });
    await advance(30);
    expect(inspect(pool)).toEqual([
      { name: 'retried', state: 'waiting', waitingFor: 'retry', remaining: 20 },
      { name: 'delayed', state: 'waiting', waitingFor: 'delay', remaining: 70 },
      { name: 'undecided', state: 'waiting', waitingFor: 'retry' },
    ]);
  });

  test.for([{}, { partition: 'a' }])('back-off: %o', async (where) => {
    const pool = new Pool();
    pool.backOff(100, where);
    pool.run(never, where);
    await advance(30);
    expect(inspect(pool)).toEqual([
      { state: 'waiting', waitingFor: 'back-off', remaining: 70, ...where },
    ]);
  });

  test('frame, and resume', () => {
    const manager = new TaskManager({ frames: 'manual' });
    manager.run(() => {});
    expect(inspect(manager)).toEqual([{ state: 'waiting', waitingFor: 'frame' }]);
    manager.pause();
    expect(inspect(manager)).toEqual([{ state: 'waiting', waitingFor: 'resume' }]);
  });

  test('shared', async () => {
    const [holder, pool] = [0, 1].map(() => new Pool({ concurrency: 1, shared: 'inspected' }));
    const { promise: held, resolve: release } = Promise.withResolvers();
    await new Promise((started) => holder.run(() => (started(), held)));
    const waiting = pool.run(() => 'ran');
    await advance();
    expect(inspect(pool)).toEqual([{ state: 'waiting', waitingFor: 'shared' }]);
    release();
    expect(await waiting).toBe('ran');
  });

  test('what the one before it does, if that holds up the line', async () => {
    const pool = new Pool({ maxWeight: 3 });
    for (const weight of [1, 3, 1]) pool.run(never, { weight });
    await advance();
    expect(inspect(pool).map(({ waitingFor }) => waitingFor)).toEqual([
      undefined,
      'weight',
      'weight',
    ]);
  });
});

test('cancelled work that goes on is stopping', async () => {
  const pool = new Pool();
  const task = pool.spawn(() => sleep(50), { name: 'deaf' });
  await advance();
  task.abort();
  expect(inspect(pool)).toEqual([{ name: 'deaf', state: 'stopping' }]);
  await finish();
  expect(inspect(pool)).toEqual([]);
});

test('waiting tasks are listed in the order that they then start, which looking does not change', async () => {
  const pool = new Pool({ concurrency: 1 });
  for (let index = 0; index < 300; index++) {
    const [priority, rank] = [['idle', 'critical', 'normal'][index % 3], ((index * 7) % 5) - 2];
    pool.run(() => log.push(`${index}`), { name: `${index}`, priority, rank });
  }
  const all = names(pool, { limit: 300 });
  expect([names(pool), names(pool, { limit: 7 })]).toEqual([all.slice(0, 100), all.slice(0, 7)]);
  await finish();
  expect(log).toEqual(all);
});

test('a task that looks sees itself', async () => {
  const group = new TaskGroup({ key: String, run: async () => inspect(group) });
  expect(await finish(group.add('a').promise)).toEqual([{ name: 'a', state: 'running' }]);
});

test.for([0, -1, 1.5, '5'])('a limit of %o is refused', (limit) => {
  expect(() => new Pool().inspect({ limit })).toThrow(/limit/);
});

describe('events', () => {
  test('tell of each attempt, and of each wait between two', async () => {
    const pool = new Pool({ retry: { attempts: 3, minDelay: 10, jitter: 'none' } });
    pool.on('task:start', (task) => log.push(`start ${task.attempt}`));
    pool.on('task:retry', (error, task, wait) =>
      log.push(`${error} ${task.attempt}, wait ${wait}`),
    );
    await finish(pool.run(() => Promise.reject('no')).catch(() => {}));
    expect(log).toEqual(['start 1', 'no 1, wait 10', 'start 2', 'no 2, wait 20', 'start 3']);
  });

  test('let a listener cancel a task as it starts', async () => {
    const pool = new Pool({ concurrency: 1 }).once('task:start', (task) => task.abort());
    pool.spawn(job('cancelled'));
    await finish(pool.run(job('next')));
    expect(log).toEqual(['next at 0']);
  });

  test('time each step of a manager', async () => {
    const manager = new TaskManager().on('task:step', (task, duration) =>
      log.push([task.name, duration]),
    );
    function* steps() {
      spend(1);
      yield;
      spend(0.5);
    }
    await finish(manager.run(steps, { name: 'draw' }));
    expect(log).toEqual([
      ['draw', 1],
      ['draw', 0.5],
    ]);
  });
});

describe('an error names', () => {
  const messageOf = (promise) => finish(promise.catch(({ message }) => message));

  test('the task, its job and its queue', async () => {
    const pool = new Pool({ name: 'network', timeout: 10, grace: 10 });
    const run = (_, parent) => pool.run(never, { parent, name: 'download' });
    const label = 'task "download" of job "3/4/2" in queue "network"';
    const job = new TaskGroup({ key: String, run }).add('3/4/2');
    expect(await messageOf(job.promise)).toBe(`${label} timed out after 10 ms`);
    expect(takeReported()[0].message).toContain(`${label} had not stopped`);
  });

  test('what was cancelled', async () => {
    const group = new TaskGroup({ name: 'tiles', key: String, run: never });
    const [first, second] = ['a', 'b'].map((key) => group.add(key).promise);
    group.update(['b']);
    group.terminateAll();
    expect(await messageOf(first)).toBe('job "a" in queue "tiles" was cancelled');
    expect(await messageOf(second)).toBe('the task in queue "tiles" was cancelled');
  });

  test('the queue that refuses a call', () => {
    const pool = new Pool({ name: 'api', rate: { limit: 1, per: 1, weighted: true } });
    expect(() => pool.run(never, { priority: 'hgih' })).toThrow('queue "api" has critical');
    expect(() => pool.run(never, { weight: 2, name: 'big' })).toThrow(
      'task "big" in queue "api": weight 2',
    );
    pool.dispose();
    expect(() => pool.run(never)).toThrow('queue "api" has been disposed');
  });

  test('whose failure nobody observed, in a queue that has a name', async () => {
    const cause = new Error('no such tile');
    new TaskGroup({ name: 'tiles', key: String, run: () => Promise.reject(cause) }).add('3/4/2');
    await finish();
    const message = 'job "3/4/2" in queue "tiles" failed: no such tile';
    expect(takeReported()).toMatchObject([{ message, cause }]);
  });
});

test('a trace has a track for each queue, on which the stages of a job bear its key', async () => {
  const spans = [];
  const measure = (name, { start, detail }) => spans.push([detail.devtools.track, name, start]);
  vi.stubGlobal('performance', { ...performance, measure, clearMeasures() {} });
  const network = new Pool({ name: 'network', trace: true, retry: { attempts: 2, when: () => 5 } });
  const frames = new TaskManager({ name: 'frames', trace: true, frames: 'manual' });
  async function run(_, parent) {
    await network.run(({ attempt }) => sleep(10).then(() => attempt > 1 || Promise.reject()), {
      parent,
    });
    frames.enroll(new Task('normal', () => {}), { parent, name: 'draw' });
    frames.tick();
  }
  await finish(new TaskGroup({ name: 'tiles', trace: true, key: String, run }).add('a').promise);
  expect(spans).toEqual([
    ['network', 'framelane: a', 0],
    ['network', 'framelane: a', 15],
    ['frames', 'framelane: a · draw', 25],
    ['frames', 'framelane: slice', 25],
    ['tiles', 'framelane: a', 0],
  ]);
});
