/** `setup`, `onYield`, and workers that end. */

import { describe, expect, test } from 'vitest';
import { eachHost } from './workers/in-page.js';

const like = (pattern) => expect.stringMatching(pattern);

eachHost((inPage, page) => {
  describe('setup', () => {
    test('runs in every worker, present and future, before later calls; the last replaces the rest', async () => {
      const seen = await inPage(async ({ open }) => {
        const rig = open({ size: 2 });
        const stylesIn = (affinity) => rig.run('styles', [], { affinity });
        await stylesIn(0);
        const style = { name: 'day' };
        const first = rig.queue.setup('setStyle', [style]);
        const atOnce = stylesIn(0);
        style.name = 'night';
        await Promise.all([first, atOnce]);
        await rig.queue.setup('setStyle', [style]);
        style.name = 'changed since';
        return Promise.all([atOnce, stylesIn(0), stylesIn(1)]);
      });
      expect(seen).toEqual([['day'], ['day', 'night'], ['night']]);
    });

    test('that fails rejects, and later workers get the one that it was to replace', async () => {
      const seen = await inPage(async ({ open, outcome }) => {
        const rig = open();
        await rig.queue.setup('setStyle', [{ name: 'day' }]);
        await rig.run('echo');
        const failure = outcome(rig.queue.setup('setStyle', [{ isBad: true }]));
        return Promise.all([failure, rig.run('styles')]);
      });
      expect(seen).toEqual(['TileError: bad style', ['day']]);
    });

    test.for([
      ['close', /the worker called/],
      ['crash', /stray/],
      ['hold', /did not finish a setup within 2000 ms/],
    ])('that does not return (%s) rejects, and costs no call', async ([name, message]) => {
      const seen = await inPage(async ({ open, outcome }, name) => {
        const rig = open({ startTimeout: 2000 });
        await rig.run('echo');
        const failure = outcome(rig.queue.setup(name, []));
        return [await rig.run('echo', ['next']), await failure, (await probe.uncaught()).errors];
      }, name);
      expect(seen).toEqual(['next', like(message), []]);
    });

    test('that blocks has no call waiting in its worker, to time out or be lost', async () => {
      const results = await inPage(async ({ open, outcomes, times }) => {
        const rig = open({ grace: 0 });
        await outcomes(times(50, () => rig.call('echo')));
        rig.queue.setup('spin', ['setting up', 1500]);
        const tasks = times(3, (index) => rig.call('echo', [index], { timeout: 1000 }));
        await rig.heard('setting up');
        tasks[1].abort('cancelled');
        return outcomes(tasks);
      });
      expect(results).toEqual([0, 'cancelled', 2]);
    });

    test('that fails in each new worker fails the tasks, until it is replaced', async () => {
      const seen = await inPage(async ({ open }) => {
        const rig = open();
        await rig.queue.setup('setStyle', [{ isBad: true }]);
        const failure = await rig.run('styles');
        await rig.queue.setup('setStyle', [{ name: 'day' }]);
        return [failure, await rig.run('styles')];
      });
      expect(seen).toEqual([like(/setup "setStyle" failed.*bad style/), ['day']]);
    });

    test('refuses arguments that cannot be cloned, and resolves if its worker is ended', async () => {
      const seen = await inPage(async ({ open, outcome }) => {
        const rig = open();
        await rig.run('echo');
        const refused = await outcome((async () => void rig.queue.setup('setStyle', [() => {}]))());
        const pending = rig.queue.setup('hold', ['for good']);
        rig.queue.dispose();
        return [refused, await pending.then(() => 'resolved')];
      });
      expect(seen).toEqual([like(/^DataCloneError: the arguments of "setStyle"/), 'resolved']);
    });
  });

  describe('onYield', () => {
    const follow = (values, abortAt) =>
      inPage(
        async ({ open, outcome }, values, abortAt) => {
          const [rig, log] = [open(), []];
          const onYield = (value) => log.push(String(value)) === abortAt && task.abort('cancelled');
          const task = rig.call('progress', values, { onYield });
          log.push(await outcome(task));
          await rig.heard('stopped');
          await rig.queue.idle();
          return log;
        },
        values,
        abortAt,
      );

    test('gets each value in order, before the result', async () => {
      expect(await follow([1, 'moved', 3])).toEqual(['1', '7,7', '3', 'end']);
    });

    test('gets none once the task is cancelled', async () => {
      expect(await follow([1, 2, 3], 1)).toEqual(['1', 'cancelled']);
    });

    test('fails the task with a value that cannot be cloned', async () => {
      expect(await follow([1, 'uncloneable', 3])).toEqual([
        '1',
        like(/^DataCloneError: a yielded value/),
      ]);
    });
  });

  test('a worker ends after idleTimeout, and not while it works', async () => {
    const seen = await inPage(async ({ open, until }) => {
      const rig = open({ idleTimeout: 50 });
      const results = [];
      for (let round = 1; round <= 4; round++) {
        results.push(await rig.run('spin', [round, 120]));
        await until(() => rig.terminated === round);
      }
      return [results, rig.workers.length];
    });
    expect(seen).toEqual([[1, 2, 3, 4], 4]);
  });

  test.runIf(page?.engine === 'chromium')(
    'a pool that is dropped finishes its work, and then ends its workers',
    async () => {
      await page.evaluate(() => {
        const counts = (globalThis.counts = { done: 0, ended: 0 });
        const { terminate } = Worker.prototype;
        Worker.prototype.terminate = function () {
          counts.ended++;
          terminate.call(this);
        };
      });
      await inPage(({ startWorker }) => {
        // Its `create` holds it, as one that shares a scope with the pool may.
        const pool = new framelane.WorkerPool({ create: () => pool && startWorker('worker.js') });
        pool.run('spin', [0, 300]).then(() => globalThis.counts.done++);
      });
      const counts = () =>
        page.cdp('HeapProfiler.collectGarbage').then(() => page.evaluate(() => globalThis.counts));
      await expect.poll(counts, { timeout: 20_000 }).toEqual({ done: 1, ended: 1 });
    },
  );
});
