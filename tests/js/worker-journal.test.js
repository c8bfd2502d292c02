/** Orders of events that real workers bring about only by chance. */

import { WorkerPool, WorkerTask } from 'framelane';
import { expect, test } from 'vitest';
import { Kind, TAG } from '../../src/js/workers/protocol.ts';
import { advance, expectStuck, takeReported, timers } from './virtual-time.js';

/** Says only what the test tells it to. */
class Puppet extends EventTarget {
  batches = [];

  postMessage(message) {
    const [, kind, count] = structuredClone(message);
    if (kind === Kind.Run) this.batches.push(count);
  }

  terminate() {}

  say(...message) {
    this.dispatchEvent(new MessageEvent('message', { data: [TAG, ...message] }));
  }
}

/** One worker that has timed its handler as cheap. */
async function timed() {
  const worker = new Puppet();
  const pool = new WorkerPool({ create: () => worker, size: 1 });
  pool.run('work', []);
  await advance();
  worker.say(Kind.Ready);
  worker.say(Kind.Report, 0, [false, 0], 0, 0);
  return { worker, pool };
}

/** One worker that has begun a batch of four calls, and has been silent ever since. */
async function stalled() {
  const { worker, pool } = await timed();
  const results = [];
  for (let call = 0; call < 4; call++) {
    pool
      .run('work', [])
      .catch(String)
      .then((result) => results.push(result));
  }
  await advance();
  const journal = { close() {} };
  worker.say(Kind.Journal, journal);
  await advance(100);
  const read = (...entries) => entries.forEach((data) => journal.onmessage({ data }));
  const waiting = () => pool.status.find(({ priority }) => priority === 'normal').size;
  return { worker, journal, results, read, waiting };
}

test('no call is taken back before the journal has spoken', async () => {
  const { worker, results, read, waiting } = await stalled();
  worker.say(Kind.Report, 0, [false, 'moved'], Infinity, 0);
  await advance(100);
  expect(waiting()).toBe(0);
  read([], [], 'second');
  await advance(100);
  expect([results, waiting()]).toEqual([['moved', 'second'], 1]);
});

test('an entry that cannot be read still shows that the next call has started', async () => {
  const { journal, results, read, waiting } = await stalled();
  read([]);
  journal.onmessageerror();
  read('second');
  await advance(100);
  expect([results, waiting()]).toEqual([['second'], 1]);
});

test('a worker gets no other batch until it has ended the one that stalled', async () => {
  const { worker, read } = await stalled();
  read([]);
  await advance(100);
  worker.say(Kind.Report, 0, [false, 'moved'], Infinity, 200);
  await advance(100);
  expect(worker.batches).toEqual([1, 4]);
  worker.say(Kind.Report, 1, [], 0, 200);
  expect(worker.batches).toEqual([1, 4, 1]);
});

test('a report settles once what the journal has settled, and leaves no timer', async () => {
  const { worker, results, read } = await stalled();
  read([], 'a');
  worker.say(Kind.Report, 0, [false, 'a', false, 'b', false, 'c', false, 'd'], 0, 1);
  await advance();
  expect([results, timers()]).toEqual([['a', 'b', 'c', 'd'], 0]);
});

test('word of a call that has been taken back is reported', async () => {
  const { worker, read } = await stalled();
  read([]);
  await advance(100);
  worker.say(Kind.Report, 0, [false, 'a', false, 'b'], 0, 1);
  expect(takeReported().map(String)).toEqual(['Error: a worker ran a call that was taken back']);
});

test('a report that cannot be read fails only the calls still with the worker', async () => {
  const { worker, results, read, waiting } = await stalled();
  read([], 'first');
  await advance(100);
  worker.dispatchEvent(new Event('messageerror'));
  await advance();
  expect(results).toEqual(['first', 'Error: a result could not be read from the worker']);
  expect(waiting()).toBe(2);
});

test('a call that is cancelled while it is being posted keeps its worker busy', async () => {
  const { worker, pool } = await timed();
  const refused = pool.run('work', [Symbol()]).catch(({ name }) => name);
  const argument = {
    get field() {
      return task.abort();
    },
  };
  const task = pool.enroll(new WorkerTask('work', argument));
  await advance();
  pool.run('work', []);
  await advance();
  expect([await refused, worker.batches]).toEqual(['DataCloneError', [1, 1]]);
});

test('a batch that its worker never begins fails when a grace runs out', async () => {
  const { pool } = await timed();
  const [cancelled, mate] = [0, 1].map(() => pool.enroll(new WorkerTask('work')));
  const outcome = mate.promise.catch(String);
  await advance();
  cancelled.abort();
  await advance(5000);
  expect(await outcome).toMatch(/terminated.*grace/);
  expectStuck();
});
