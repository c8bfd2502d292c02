import { Pool, TaskGroup, TaskManager } from 'framelane';
import { describe, expect, test } from 'vitest';
import { fail } from './values.js';
import {
  advance,
  finish,
  job,
  log,
  never,
  note,
  sleep,
  sleepUnlessAborted,
  takeReported,
  timers,
} from './virtual-time.js';

/** Each item is its own key, and takes 10 ms unless it is cancelled. */
function groupOf(options) {
  return new TaskGroup({
    key: (item) => item,
    run(item, { signal }) {
      note(item);
      return sleepUnlessAborted(10, signal, item);
    },
    ...options,
  });
}

const unsettled = (group) => group.status.reduce((n, row) => n + row.size + row.running, 0);

describe('add', () => {
  test('runs the job later, and gives its result', async () => {
    const task = groupOf().add('a');
    expect(log).toEqual([]);
    expect(await finish(task.promise)).toBe('a');
  });

  test('gives the same job until that has settled', async () => {
    const group = groupOf();
    const first = group.add('a');
    expect(group.add('a')).toBe(first);
    await advance(5);
    expect(group.add('a')).toBe(first);
    await advance(5);
    await finish(group.add('a').promise);
    expect(log).toEqual(['a at 0', 'a at 10']);
  });

  test('tells 1 from "1"', () => {
    const group = groupOf();
    expect(group.add(1)).not.toBe(group.add('1'));
  });

  test('gives a cancelled job for an item that is ranked null', async () => {
    expect(groupOf({ rank: () => null }).add('a').status).toBe('abort');
    await finish();
    expect(log).toEqual([]);
  });

  test('gives a fresh job to a listener of the old one', async () => {
    const group = groupOf();
    let fresh;
    const old = group.add('a').on('abort', () => (fresh = group.add('a')));
    old.abort();
    expect(group.add('a')).toBe(fresh);
    expect(await finish(fresh.promise)).toBe('a');
  });

  test('makes one job if the rank callback adds the same key', () => {
    let calls = 0;
    const group = groupOf({ rank: (item) => (calls++ || group.add(item), 0) });
    group.add('a');
    expect(unsettled(group)).toBe(1);
  });
});

describe('update', () => {
  test('starts what is added together in rank order, within the concurrency', async () => {
    groupOf({ rank: (x) => Math.abs(x - 3), concurrency: 2 }).update([1, 2, 3, 4, 5]);
    await finish();
    expect(log).toEqual(['3 at 0', '2 at 0', '4 at 10', '1 at 10', '5 at 20']);
  });

  test('adds what is new, cancels what is missing and keeps the rest', async () => {
    const group = groupOf({ concurrency: 2 });
    const jobs = [...'abc'].map((item) => group.add(item));
    await advance(5);
    group.update(new Set('bd'));
    await finish();
    expect(jobs.map(({ status }) => status)).toEqual(['abort', 'done', 'abort']);
    expect(log).toEqual(['a at 0', 'b at 0', 'd at 5']);
  });

  test('re-ranks what waits, and runs it with the latest item', async () => {
    const group = groupOf({ key: ([name]) => name, rank: ([, rank]) => rank });
    group.update(Object.entries({ a: 1, b: 2 }));
    group.update(Object.entries({ a: 4, b: 3 }));
    await finish();
    expect(log).toEqual(['b,3 at 0', 'a,4 at 0']);
  });

  test('makes one job of a key that is listed twice', async () => {
    groupOf().update(['a', 'a']);
    await finish();
    expect(log).toEqual(['a at 0']);
  });

  test('repeats a job that has succeeded only after its key has been missing', async () => {
    const group = groupOf();
    for (const view of [['a'], ['a'], [], ['a']]) {
      group.update(view);
      await advance(100);
    }
    expect(log).toEqual(['a at 0', 'a at 300']);
  });

  test('gives a fresh job to a key that returns while its old one unwinds', async () => {
    let runs = 0;
    const group = groupOf({ run: () => sleep(10, ++runs) });
    const old = group.add('a');
    await advance(5);
    group.update([]);
    group.update(['a']);
    const fresh = group.add('a');
    await advance(7);
    expect(group.add('a')).toBe(fresh);
    expect([old.status, await finish(fresh.promise)]).toEqual(['abort', 2]);
  });

  test('counts a cancelled job against the concurrency until it has unwound', async () => {
    const group = groupOf({ concurrency: 1, run: (item) => job(item, 10)() });
    group.update(['a']);
    await advance(5);
    await finish(group.update(['b']));
    expect(log).toEqual(['a at 0', 'b at 10']);
  });

  test('gives way to an update that a listener makes', async () => {
    const group = groupOf().once('task:enroll', () => group.update(['c']));
    await finish(group.update(['a', 'b']));
    expect(log).toEqual(['c at 0']);
  });
});

test('rerank reorders what waits, and cancels what is ranked null', async () => {
  let ranks = { a: 1, b: 2, c: 3, d: 4 };
  const group = groupOf({ rank: (item) => ranks[item], concurrency: 1 });
  group.update('abcd');
  await advance(5);
  ranks = { a: null, b: 2, c: null, d: 1 };
  await finish(group.rerank());
  expect(log).toEqual(['a at 0', 'd at 5', 'b at 15']);
});

describe.each([
  ['throws', fail, 'boom'],
  ['gives NaN', () => NaN, 'NaN'],
  ['gives nothing', () => {}, 'undefined'],
])('a callback that %s', (_, misbehave, detail) => {
  test.for(['key', 'rank'])('leaves the group whole: %s', async (name) => {
    const group = groupOf({ [name]: (item) => (item === 'bad' ? misbehave() : item) });
    group.update([1, 2]);
    const message = new RegExp(`${name}.*${detail}`);
    expect(() => group.update([3, 'bad'])).toThrow(message);
    expect(() => group.add('bad')).toThrow(message);
    await finish();
    expect(log).toEqual(['1 at 0', '2 at 0']);
  });

  test('changes no rank in rerank', async () => {
    let rank = (item) => item;
    const group = groupOf({ rank: (item) => rank(item) });
    group.update([1, 2, 3]);
    rank = (item) => (item === 3 ? misbehave() : -item);
    expect(() => group.rerank()).toThrow('key "3"');
    await finish();
    expect(log).toEqual(['1 at 0', '2 at 0', '3 at 0']);
  });
});

describe('the stages of a job', () => {
  function pipeline(rank) {
    const [network, frames] = [new Pool({ concurrency: 1 }), new TaskManager({ frames: 'manual' })];
    const run = async (item, parent) => {
      await network.run(({ signal }) => sleepUnlessAborted(10, signal), { parent });
      await frames.run(() => log.push(item), { parent });
    };
    return { frames, group: groupOf({ rank, run }) };
  }

  test('follow its rank in whichever queue they wait', async () => {
    let centre = 1;
    const { frames, group } = pipeline((x) => Math.abs(x - centre));
    group.update([1, 2, 3, 4]);
    await advance(25);
    centre = 4;
    group.rerank();
    await finish();
    frames.tick();
    expect(log).toEqual([4, 3, 2, 1]);
  });

  test('vanish from every queue when it goes stale, and nothing is reported', async () => {
    const { frames, group } = pipeline();
    group.update([1, 2, 3, 4]);
    await advance(15);
    group.update([4]);
    await advance(10);
    frames.tick();
    await group.idle();
    expect([log, timers()]).toEqual([[4], 0]);
  });

  test('fail it when their queue is terminated', async () => {
    const { frames, group } = pipeline();
    const task = group.add(1);
    await finish();
    await finish(frames.terminateAll());
    expect([task.status, takeReported()]).toMatchObject(['error', [{ name: 'AbortError' }]]);
  });
});

describe('as a queue, a group', () => {
  test('tells of each job, and then that it is idle', async () => {
    const group = groupOf({ run: fail });
    for (const event of ['task:enroll', 'task:cancel', 'task:error', 'task:process', 'idle']) {
      group.on(event, () => log.push(event));
    }
    group.add('a');
    group.cancel(group.add('b'));
    await finish();
    expect(log.join(' ')).toBe('task:enroll task:enroll task:cancel task:error task:process idle');
  });

  test('starts nothing while it is paused', async () => {
    const group = groupOf();
    group.pause();
    group.update(['a']);
    await advance(50);
    await finish(group.resume());
    expect(log).toEqual(['a at 50']);
  });

  test('starts afresh after terminateAll', async () => {
    const group = groupOf();
    await finish(group.update(['a']));
    group.terminateAll();
    await finish(group.update(['a']));
    expect(log).toEqual(['a at 0', 'a at 10']);
  });

  test('cancels its jobs when it is disposed, and takes no more', async () => {
    const group = groupOf({ run: never });
    const task = group.add('a');
    await advance();
    group.dispose();
    expect([task.status, timers()]).toEqual(['abort', 0]);
    expect(() => group.add('a')).toThrow('disposed');
    expect(() => group.update(['a'])).toThrow('disposed');
  });
});
