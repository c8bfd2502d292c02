import { describe, expect, test } from 'vitest';
import { eachBrowser } from './harness.js';

/** The most tasks of 1 ms that start within a 3 ms budget, on a clock that steps by 1 ms. */
const MOST_PER_FRAME = 4;

eachBrowser((page) => {
  describe('one budget', () => {
    test('is shared by copies of the package and postTask, most urgent first', async () => {
      const frames = await page.evaluate(async () => {
        const copies = await Promise.all(
          [1, 2, 3].map((copy) => probe.load(`/dist/index.js?${copy}`)),
        );
        const { scheduler } = await probe.load('/dist/post-task/index.js');
        await probe.frames(2);
        const counter = probe.countFrames();
        const frames = [];
        const step = (name) => () => {
          probe.spin(1);
          (frames[counter.frame] ??= []).push(name);
        };
        const times = (post) => Promise.all(Array.from({ length: 12 }, post));
        await Promise.all([
          times(() => scheduler.postTask(step('background'), { priority: 'background' })),
          ...['normal', 'critical', 'essential'].map((priority, copy) => {
            const manager = new copies[copy].TaskManager({ maxWait: Infinity });
            return times(() => manager.run(step(priority), { priority }));
          }),
        ]);
        return frames.filter(Boolean);
      });
      expect(Math.max(...frames.map((frame) => frame.length))).toBeLessThanOrEqual(MOST_PER_FRAME);
      expect(frames.flat()).toEqual(
        ['critical', 'essential', 'normal', 'background'].flatMap((name) => Array(12).fill(name)),
      );
    });

    /** The number of the frame in which each of sixty awaited tasks ran. */
    const awaitedTasks = (workBetween) =>
      page.evaluate(async (workBetween) => {
        const manager = new framelane.TaskManager();
        await probe.frames(2);
        const counter = probe.countFrames();
        const frames = [];
        for (let i = 0; i < 60; i++) {
          frames.push(await manager.run(() => counter.frame));
          probe.spin(workBetween);
        }
        return frames;
      }, workBetween);

    test('lets awaited tasks share a frame', async () => {
      expect(new Set(await awaitedTasks(0)).size).toBeLessThan(10);
    });

    test('is charged for the code that awaits them', async () => {
      const frames = await awaitedTasks(1);
      const counts = frames.map((frame) => frames.filter((other) => other === frame).length);
      expect(Math.max(...counts)).toBeLessThanOrEqual(MOST_PER_FRAME);
    });
  });

  describe('a pool lets timers fire', () => {
    test.for([0, 1, 3])('between the items of a map, that work after %i awaits', async (awaits) => {
      const longestRun = await page.evaluate(async (awaits) => {
        let [run, longest] = [0, 0];
        const timer = setInterval(() => (run = 0), 1);
        const action = async () => {
          for (let left = awaits; left > 0; left--) await 0;
          probe.spin(1);
          longest = Math.max(longest, ++run);
        };
        await new framelane.Pool({ concurrency: 100 }).map(Array(300).fill(), action).toArray();
        clearInterval(timer);
        return longest;
      }, awaits);
      expect(longestRun).toBeLessThanOrEqual(17);
    });

    test.for(['map', 'async generator'])('so a timeout stops an endless %s', async (kind) => {
      const name = await page.evaluate((kind) => {
        const [pool, signal] = [new framelane.Pool(), AbortSignal.timeout(50)];
        function* endless() {
          for (;;) yield;
        }
        async function* awaiting() {
          for (;;) yield await await await 0;
        }
        const work =
          kind === 'map'
            ? pool.map(endless(), async () => {}, { signal }).toArray()
            : pool.run(awaiting, { signal });
        return work.catch((error) => error.name);
      }, kind);
      expect(name).toBe('TimeoutError');
    });
  });

  test('a busy pool reuses the channel of its pauses, and closes it when idle', async () => {
    const { made, sent, closed } = await page.evaluate(async () => {
      const counts = { made: 0, sent: 0, closed: 0 };
      const Native = MessageChannel;
      window.MessageChannel = function () {
        const channel = new Native();
        const [post, close] = [channel.port2.postMessage, channel.port1.close];
        counts.made++;
        channel.port2.postMessage = (data) => (counts.sent++, post.call(channel.port2, data));
        channel.port1.close = () => (counts.closed++, close.call(channel.port1));
        return channel;
      };
      await new framelane.Pool().map(Array(300).keys(), () => probe.spin(1)).toArray();
      await probe.frames(2);
      window.MessageChannel = Native;
      return counts;
    });
    // A timer that overtakes its message costs a channel.
    expect(made).toBeLessThan(sent / 2);
    expect(closed).toBe(made);
  });
});
