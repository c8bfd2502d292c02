/** A call that was timed as cheap, and then blocks its worker in the middle of a batch. */

import { describe, expect, test } from 'vitest';
import { eachHost } from './workers/in-page.js';

const FOR_GOOD = 60_000;

eachHost((inPage) => {
  describe.for([
    [2, 0],
    [20, 12],
  ])('a batch of %i, blocked at %i', ([length, blocked]) => {
    const positions = Array.from({ length }, (_, position) => position);
    const others = positions.filter((position) => position !== blocked);
    const blockedFor = (duration) =>
      positions.map((position) => ['spin', position, position === blocked ? duration : 0]);
    const sorted = (notes) => notes.toSorted((a, b) => a - b);

    test('the calls before it settle, and those behind it run in another worker', async () => {
      const seen = await inPage(
        async ({ inOneBatch, outcomes, until }, calls, blocked) => {
          const { rig, tasks } = await inOneBatch(calls, { size: 2 });
          const results = await outcomes(tasks.toSpliced(blocked, 1));
          await until(() => rig.notes.length >= calls.length);
          return { results, notes: rig.notes, status: tasks[blocked].status };
        },
        blockedFor(FOR_GOOD),
        blocked,
      );
      expect(seen.results).toEqual(others);
      expect(sorted(seen.notes)).toEqual(positions);
      expect(seen.status).toBe('running');
    });

    test('no other call is lost with its worker, however short the grace', async () => {
      const seen = await inPage(
        async ({ inOneBatch }, calls, blocked) => {
          const { rig, tasks, settled } = await inOneBatch(calls, { grace: 0 });
          await rig.heard(blocked);
          tasks[blocked].abort('cancelled');
          return { results: await settled, notes: rig.notes, terminated: rig.terminated };
        },
        blockedFor(FOR_GOOD),
        blocked,
      );
      expect(seen).toEqual({
        results: positions.with(blocked, 'cancelled'),
        notes: positions,
        terminated: 1,
      });
    });

    test('cancelling a call behind it does not cost the worker', async () => {
      const seen = await inPage(async ({ inOneBatch }, calls) => {
        const { rig, tasks, settled } = await inOneBatch(calls, { grace: 0 });
        tasks.at(-1).abort('cancelled');
        return { results: await settled, notes: rig.notes, terminated: rig.terminated };
      }, blockedFor(300));
      expect(seen).toEqual({
        results: positions.with(-1, 'cancelled'),
        notes: positions.slice(0, -1),
        terminated: 0,
      });
    });

    test('nothing runs twice when the page is too busy to listen', async () => {
      const seen = await inPage(
        async ({ inOneBatch, outcome, scriptOf, startWorker, until }, calls) => {
          const { rig, settled } = await inOneBatch(calls, { size: 2 });
          // Messages from any worker can hold up the pool's.
          startWorker(
            scriptOf('for (let n = 0; n < 2000; n++) globalThis.postMessage?.(n)'),
          ).onmessage = () => {};
          let done = false;
          settled.then(() => (done = true));
          while (!done) {
            // The pool is polled all the while, but the event loop does not turn.
            for (const end = performance.now() + 40; performance.now() < end;) {
              const task = rig.call('echo');
              await null;
              task.abort();
              await outcome(task);
            }
            await probe.sleep(0);
          }
          await until(() => rig.notes.length >= calls.length);
          return { results: await settled, notes: rig.notes };
        },
        blockedFor(600),
      );
      expect(seen.results).toEqual(positions);
      expect(sorted(seen.notes)).toEqual(positions);
    });
  });

  test.for([0, FOR_GOOD])(
    'a batch delivers every kind of outcome, before a call of %i ms',
    async (duration) => {
      const results = await inPage(async ({ inOneBatch, outcomes, times }, duration) => {
        const calls = [
          ['echo'],
          ['echo'],
          ['echo'],
          ['echo', []],
          ['count'],
          ['bytes', 7],
          ['sizeLeft'],
          ['fail', 'builtIn'],
          ['uncloneable'],
          ['detached'],
          ['echo', [true, 'not a failure']],
          ['count'],
        ];
        const rest = [['spin', 'slow', duration], ...times(9, () => ['echo'])];
        const { tasks } = await inOneBatch([...calls, ...rest]);
        const results = await outcomes(tasks.slice(0, calls.length));
        return results.map((result) => JSON.stringify(result) ?? 'undefined');
      }, duration);
      const unsendable = expect.stringMatching(/^"DataCloneError: the result/);
      expect(results).toEqual([
        'undefined',
        'undefined',
        'undefined',
        '[]',
        '{"count":1}',
        '{"0":7,"1":7}',
        '0',
        '"TypeError: not a tile"',
        unsendable,
        unsendable,
        '[true,"not a failure"]',
        '{"count":2}',
      ]);
    },
  );
});
