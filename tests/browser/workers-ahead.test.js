/** Calls that have been sent to wait in a worker. */

import { expect, test } from 'vitest';
import { eachHost } from './workers/in-page.js';

eachHost((inPage) => {
  test('a worker goes on while the page is busy', async () => {
    const seen = await inPage(async ({ inOneBatch, moving, times }) => {
      const calls = times(8, () => ['stamp', new ArrayBuffer(1)]);
      const { settled } = await inOneBatch(calls, {}, moving);
      probe.spin(300);
      const end = Date.now();
      return (await settled).map((stamp) => stamp < end);
    });
    expect(seen).toEqual(Array(8).fill(true));
  });

  test('they can be cancelled, and passed by a more urgent call', async () => {
    const notes = await inPage(async ({ inOneBatch, times }) => {
      const { rig, tasks } = await inOneBatch(times(10, (index) => ['spin', index, 10]));
      tasks[8].abort();
      rig.call('note', ['urgent'], { priority: 'critical' });
      await rig.queue.idle();
      return rig.notes;
    });
    expect(notes.filter(Number.isInteger)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 9]);
    expect(notes.indexOf('urgent')).toBeLessThan(7);
  });

  test('urgent calls keep their order past one that is cancelled or cannot be sent', async () => {
    const notes = await inPage(async ({ inOneBatch, outcome, times }) => {
      const { rig } = await inOneBatch(times(8, (index) => ['spin', index, 10]));
      const urgent = (text) => rig.call('as', ['note', text], { priority: 'critical' });
      const [, second] = ['a', 'b'].map(urgent);
      outcome(urgent(Symbol()));
      urgent('c');
      const cancelled = urgent('cancelled');
      await rig.nextBatch();
      cancelled.abort();
      urgent('d');
      await second.promise;
      await rig.queue.idle();
      return rig.notes.filter((note) => /^[a-d]$/.test(note));
    });
    expect(notes).toEqual(['a', 'b', 'c', 'd']);
  });

  test('a timeout counts from the real start', async () => {
    const results = await inPage(async ({ inOneBatch, times }) => {
      const calls = [...times(60, (index) => ['spin', index, 10]), ['untilAborted', 'last']];
      return (await inOneBatch(calls, {}, () => ({ timeout: 300 }))).settled;
    });
    expect(results).toEqual([...Array(60).keys(), expect.stringMatching(/^TimeoutError/)]);
  });

  test.for([
    ['awaits', ['hold', 'slow']],
    ['blocks for a while', ['spin', 'slow', 300]],
    ['ends the worker', ['crash']],
    ['traps', ['trap']],
  ])('moved buffers come back from behind a call that %s, and arrive whole', async ([, first]) => {
    const sizes = await inPage(async ({ inOneBatch, moving, outcomes, times }, first) => {
      const calls = [first, ...times(3, (index) => ['size', new ArrayBuffer(index + 1)])];
      const { tasks } = await inOneBatch(calls, { size: 2 }, moving);
      return outcomes(tasks.slice(1));
    }, first);
    expect(sizes).toEqual([1, 2, 3]);
  });

  test('behind a call that blocks for good they wait, and are lost only with the worker', async () => {
    const seen = await inPage(async ({ inOneBatch, moving, outcome }) => {
      const moved = () => ['size', new ArrayBuffer(1)];
      const calls = [['spin', 'slow', 60_000], moved(), moved(), ['echo', 'plain']];
      const { rig, tasks } = await inOneBatch(calls, { size: 2, grace: 0 }, moving);
      const plain = await tasks[3].promise;
      tasks[2].abort();
      await probe.sleep(100);
      const before = [tasks[1].status, rig.terminated];
      tasks[0].abort();
      return [plain, ...before, await outcome(tasks[1])];
    });
    expect(seen).toEqual([
      'plain',
      'running',
      0,
      expect.stringMatching(/never started.*buffers.*lost.*grace/),
    ]);
  });

  test('large arguments are cloned a few at a time, though their handler has been cheap', async () => {
    const seen = await inPage(async ({ inOneBatch, outcomes, times }) => {
      const { rig, settled } = await inOneBatch([['echo'], ['echo']]);
      await settled;
      rig.batches.length = 0;
      const tile = { layers: [{ points: new Float32Array(125_000) }] };
      const tasks = times(100, () => rig.call('as', ['same', tile]));
      await rig.nextBatch();
      const atOnce = rig.batches.length;
      await outcomes(tasks);
      return { atOnce, largest: Math.max(...rig.batches) };
    });
    expect(seen).toEqual({ atOnce: 4, largest: 1 });
  });
});
