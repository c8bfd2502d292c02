/** One job for several callers. */

import { Pool, Task, TaskGroup } from 'framelane';
import { describe, expect, test } from 'vitest';
import { boom, fail, range } from './values.js';
import {
  advance,
  finish,
  log,
  never,
  note,
  sleepUnlessAborted,
  takeReported,
  work,
} from './virtual-time.js';

/** Each item is its own key, and takes 100 ms unless it is cancelled. `jobs` has the latest of each. */
function groupOf(options) {
  const run = (item, { signal }) => (note(item), sleepUnlessAborted(100, signal, item));
  const group = new TaskGroup({ key: String, run, ...options });
  const jobs = {};
  return [group.on('task:enroll', (job) => (jobs[job.key] = job)), jobs];
}

/** A caller that can leave. */
function caller(group, item, options) {
  const controller = new AbortController();
  const promise = group.request(item, { ...options, signal: controller.signal });
  return { promise, leave: (reason) => controller.abort(reason) };
}

const place = ({ priority, rank }) => `${priority} ${rank}`;

test('two callers get the result of one run, and a later one starts another', async () => {
  const [group] = groupOf();
  expect(await finish(Promise.all([group.request('a'), group.request('a')]))).toEqual(['a', 'a']);
  await finish(group.request('a'));
  expect(log).toEqual(['a at 0', 'a at 100']);
});

test('each caller gets the failure, which is thus not reported', async () => {
  const group = new TaskGroup({ key: String, run: fail });
  const outcomes = await Promise.allSettled([group.request(1), group.request(1)]);
  expect(outcomes.map(({ reason }) => reason)).toEqual([boom, boom]);
});

test('a failure that only an update waits for is reported once', async () => {
  const group = new TaskGroup({ key: String, run: fail });
  group.update([1]);
  caller(group, 1).leave();
  await finish();
  expect(takeReported()).toEqual([boom]);
});

test('a job has its key, and the latest item', () => {
  const [group] = groupOf({ key: ({ id }) => id });
  const [first, second] = [{ id: 7 }, { id: 7 }];
  const job = group.add(first);
  expect([job.key, job.item === first]).toEqual([7, true]);
  group.update([second]);
  expect(job.item).toBe(second);
});

describe('the job is cancelled', () => {
  test('when the last caller leaves, and each leaves with its own reason', async () => {
    const [group, jobs] = groupOf();
    const [first, second] = [caller(group, 'a'), caller(group, 'a')];
    await advance(10);
    first.leave('first');
    expect(jobs.a.status).toBe('running');
    second.leave('second');
    expect(jobs.a.status).toBe('abort');
    await expect(first.promise).rejects.toBe('first');
    await expect(second.promise).rejects.toBe('second');
  });

  test.for(['update first', 'request first'])(
    'when neither a caller nor the view wants it: %s',
    (order) => {
      for (const lastToGo of ['view', 'caller']) {
        const [group, jobs] = groupOf();
        if (order === 'update first') group.update(['a']);
        const { leave } = caller(group, 'a');
        if (order === 'request first') group.update(['a']);
        const moves = [() => group.update([]), leave];
        if (lastToGo === 'view') moves.reverse();
        expect(moves.map((move) => (move(), jobs.a.status))).toEqual(['normal', 'abort']);
      }
    },
  );

  test('not by a caller that leaves one that was added', () => {
    const [group] = groupOf();
    const { leave } = caller(group, 'a');
    const job = group.add('a');
    leave();
    expect(job.status).toBe('normal');
  });

  test('not by a rank of null, while a caller wants it', async () => {
    const [group] = groupOf({ rank: () => null });
    const promise = group.request('a');
    group.rerank();
    group.update(['a']);
    expect(await finish(promise)).toBe('a');
  });

  test("with its only caller's parent", () => {
    const [[group, jobs], parent] = [groupOf(), new Task('normal', never)];
    group.request('a', { parent });
    parent.abort();
    expect(jobs.a.status).toBe('abort');
  });

  test('by itself, and then every caller is', async () => {
    const [group, jobs] = groupOf();
    const promises = [group.request('a'), group.request('a')];
    jobs.a.abort(boom);
    for (const promise of promises) await expect(promise).rejects.toBe(boom);
  });

  test('by `terminate` only if it has no caller of another priority', async () => {
    const [group, jobs] = groupOf();
    const [urgent, idle] = ['critical', 'idle'].map((priority) => group.request('a', { priority }));
    group.request('b', { priority: 'critical' });
    group.terminate('critical');
    await expect(urgent).rejects.toMatchObject({ name: 'AbortError' });
    expect([jobs.a.priority, jobs.b.status, await finish(idle)]).toEqual(['idle', 'abort', 'a']);
  });

  test('by `terminate`, with what it has requested, only if nothing else wants those', async () => {
    const run = (name, parent) =>
      name.startsWith('base')
        ? sleepUnlessAborted(100, parent.signal, name)
        : group.request(`base ${name[0]}`, { parent });
    const [group, jobs] = groupOf({ run });
    group.update(['a1']);
    for (const name of ['a1', 'a2', 'b1']) group.request(name, { priority: 'critical' });
    await advance(10);
    group.terminate('critical');
    expect(jobs['base a'].priority).toBe('normal');
    await finish();
    const names = ['a1', 'base a', 'a2', 'b1', 'base b'];
    expect(names.map((name) => jobs[name].status)).toEqual([
      'done',
      'done',
      'abort',
      'abort',
      'abort',
    ]);
  });

  test('by `dispose`, whoever wants it', async () => {
    const [group, jobs] = groupOf();
    group.update(['a']);
    const promises = ['critical', 'idle'].map((priority) => group.request('a', { priority }));
    group.dispose();
    expect(jobs.a.status).toBe('abort');
    for (const promise of promises)
      await expect(promise).rejects.toMatchObject({ name: 'AbortError' });
    expect(() => group.request('a')).toThrow('disposed');
  });
});

test('a caller that has left already starts nothing', async () => {
  const [group, jobs] = groupOf();
  await expect(group.request('a', { signal: AbortSignal.abort(boom) })).rejects.toBe(boom);
  expect(jobs).toEqual({});
});

describe('the job follows', () => {
  test('its most urgent caller, as they come and go', () => {
    const [group, jobs] = groupOf();
    const places = [
      { priority: 'idle', rank: -9 },
      { priority: 'normal', rank: 5 },
      { priority: 'normal', rank: 2 },
    ];
    const callers = places.map((options) => {
      const added = caller(group, 'a', options);
      expect(place(jobs.a)).toBe(place(options));
      return added;
    });
    callers[1].leave();
    expect(place(jobs.a)).toBe('normal 2');
    callers[2].leave();
    expect(place(jobs.a)).toBe('idle -9');
  });

  test('a priority that was assigned to it, through later updates', () => {
    const [group] = groupOf();
    const job = group.add('a');
    group.request('a');
    job.priority = 'critical';
    group.update(['a']);
    expect(job.priority).toBe('critical');
  });

  test("a caller's parent, and so do its stages", async () => {
    const stages = new Pool();
    stages.pause();
    const [group] = groupOf({ run: (item, parent) => stages.run(work(item), { parent }) });
    const parent = new Task('idle', never);
    group.request('a');
    group.request('b', { parent });
    await advance();
    parent.priority = 'critical';
    await finish(stages.resume());
    expect(log).toEqual(['b', 'a']);
  });

  test('the view where that is more urgent, and the rank of the item by default', () => {
    const ranks = { a: 5, b: 5 };
    const [group, jobs] = groupOf({ rank: (item) => ranks[item] });
    group.request('a', { rank: 3 });
    group.request('b');
    for (const rank of [5, 1, 9]) {
      ranks.a = ranks.b = rank;
      group.update(['a']);
      group.rerank();
      expect([jobs.a.rank, jobs.b.rank]).toEqual([Math.min(rank, 3), rank]);
    }
  });

  test('each of 50,000 callers in turn, as the most urgent leaves', () => {
    const [group, jobs] = groupOf();
    const parents = range(50_000).map(() => new Task('normal', never));
    parents.forEach((parent, rank) => group.request('a', { parent, rank }));
    const ranks = parents.map((parent) => [jobs.a.rank, parent.abort()][0]);
    expect([ranks, jobs.a.status]).toEqual([range(50_000), 'abort']);
  });
});
