/** Orders of events that real workers bring about only by chance. */

import { WorkerPool, WorkerTask } from 'framelane';
import { expect, test } from 'vitest';
import { Kind, NO_CALL, TAG } from '../../src/js/workers/protocol.ts';
import { advance, expectStuck, now, takeReported, timers } from './virtual-time.js';

/** Says only what the test tells it to. */
class Puppet extends EventTarget {
  /** The number of the first call of each message, and its epoch. */
  batches = [];

  postMessage(message, options) {
    const [, kind, first, , , epoch] = structuredClone(message, options);
    if (kind === Kind.Run) this.batches.push(`${first} in ${epoch}`);
  }

  terminate() {}

  say(...message) {
    this.dispatchEvent(new MessageEvent('message', { data: [TAG, ...message] }));
  }

  /** Takes each call's number, and its result. */
  report(...outcomes) {
    this.say(Kind.Report, outcomes, NO_CALL, 0, now());
  }
}

/** One worker that has timed its handler as cheap, by call 1. */
async function timed() {
  const worker = new Puppet();
  const pool = new WorkerPool({ create: () => worker, size: 1 });
  pool.run('work', []);
  await advance();
  worker.say(Kind.Ready);
  worker.report(1, 'timed');
  worker.batches.length = 0;
  return { worker, pool };
}

/** One worker that has been sent calls 2 to 5, and has been silent since it opened its journal. */
async function stalled(lastOptions) {
  const { worker, pool } = await timed();
  const results = [];
  for (let call = 2; call <= 5; call++) {
    pool
      .run('work', [], call === 5 ? lastOptions : undefined)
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
  worker.report(2, 'moved');
  await advance(100);
  expect(waiting()).toBe(0);
  read([2], [3], 'second');
  await advance(100);
  expect([results, waiting()]).toEqual([['moved', 'second'], 1]);
});

test('nor is one whose report is still on its way', async () => {
  const { worker, results, read, waiting } = await stalled();
  read([2], [3]);
  await advance(100);
  expect(waiting()).toBe(2);
  worker.report(2, 'late');
  await advance();
  expect(results).toEqual(['late']);
});

test('nor any, once the journal has ended', async () => {
  const { read, waiting } = await stalled();
  read([2], [NO_CALL]);
  await advance(200);
  expect(waiting()).toBe(0);
});

test('an entry that cannot be read still shows that the next call has started', async () => {
  const { journal, results, read, waiting } = await stalled();
  read([2]);
  journal.onmessageerror();
  read('second');
  await advance(100);
  expect([results, waiting()]).toEqual([['second'], 1]);
});

test('a worker gets no other call until it has lapsed too', async () => {
  const { worker, read } = await stalled();
  read([2]);
  await advance(100);
  worker.report(2, 'moved');
  await advance(100);
  expect(worker.batches).toEqual(['2 in 0']);
  worker.say(Kind.Lapsed, NO_CALL);
  expect(worker.batches).toEqual(['2 in 0', '6 in 1']);
});

test('a report settles once what the journal has settled, and leaves no timer', async () => {
  const { worker, results, read } = await stalled();
  read([2], 'a');
  worker.report(2, 'a', 3, 'b', 4, 'c', 5, 'd');
  await advance();
  expect([results, timers()]).toEqual([['a', 'b', 'c', 'd'], 0]);
});

test('word of a call that has been taken back is reported', async () => {
  const { worker, read } = await stalled();
  read([2]);
  await advance(100);
  worker.report(2, 'a', 3, 'b');
  expect(takeReported().map(String)).toEqual(['Error: a worker ran a call that was taken back']);
});

test('a report that cannot be read fails only the calls still with the worker', async () => {
  const { worker, results, read, waiting } = await stalled();
  read([2], 'first');
  await advance(100);
  worker.dispatchEvent(new Event('messageerror'));
  await advance();
  expect(results).toEqual(['first', 'Error: a result could not be read from the worker']);
  expect(waiting()).toBe(2);
});

test('a worker that is past use has a second to return the buffers that it has', async () => {
  const { worker, results } = await stalled({ transfer: [new ArrayBuffer(1)] });
  worker.say(Kind.Fatal, 'it crashed', 2);
  await advance(999);
  expect(results).toEqual(['Error: it crashed']);
  await advance(1);
  expect(results[1]).toMatch(/never started.*buffers.*lost.*it crashed/);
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
  let isIdle = false;
  pool.idle().then(() => (isIdle = true));
  await advance();
  expect([await refused, worker.batches, isIdle]).toEqual(['DataCloneError', ['3 in 0'], false]);
});

test('calls that their worker never begins fail when a grace runs out', async () => {
  const { pool } = await timed();
  const [cancelled, mate] = [0, 1].map(() => pool.enroll(new WorkerTask('work')));
  const outcome = mate.promise.catch(String);
  await advance();
  cancelled.abort();
  await advance(5010);
  expect(await outcome).toMatch(/terminated.*grace/);
  expectStuck();
});
