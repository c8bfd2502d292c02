import { describe, expect, test } from 'vitest';
import { eachBrowser } from './harness.js';

/** The most tasks of 1 ms that start within a 3 ms budget, on a clock that steps by 1 ms. */
const MOST_PER_FRAME = 4;

/** The most times that any one frame appears. */
const busiest = (frames) =>
  Math.max(...frames.map((frame) => frames.filter((other) => other === frame).length));

eachBrowser((page) => {
  describe('frames', () => {
    test('tasks run by priority, then in order of enrolment', async () => {
      const order = await page.evaluate(async () => {
        const manager = new framelane.TaskManager({ maxWait: Infinity });
        const order = [];
        const log = (label) => {
          probe.spin(1);
          order.push(label);
        };
        for (const round of [1, 2]) {
          for (const priority of ['idle', 'essential', 'normal', 'critical']) {
            manager.enroll(new framelane.Task(priority, log, `${priority} ${round}`));
          }
        }
        await manager.idle();
        return order;
      });
      expect(order).toEqual(
        ['critical', 'essential', 'normal', 'idle'].flatMap((name) => [`${name} 1`, `${name} 2`]),
      );
    });

    test('a critical task overtakes work that waits from earlier frames', async () => {
      const { order, enrolledAt } = await page.evaluate(async () => {
        const manager = new framelane.TaskManager({ maxWait: Infinity });
        const order = [];
        const log = (priority) => {
          probe.spin(4);
          order.push(priority);
        };
        for (let i = 0; i < 30; i++) manager.enroll(new framelane.Task('normal', log, 'normal'));
        await probe.frames(3);
        const enrolledAt = order.length;
        manager.enroll(new framelane.Task('critical', log, 'critical'));
        await manager.idle();
        return { order, enrolledAt };
      });
      expect(enrolledAt).toBeGreaterThan(0);
      expect(enrolledAt).toBeLessThan(30);
      expect(order.indexOf('critical')).toBe(enrolledAt);
    });

    test.for(['tasks', 'generator steps', 'yield() calls', 'concurrent yield() callers'])(
      '%s are spread over frames, within the budget',
      async (kind) => {
        const frames = await page.evaluate(async (kind) => {
          const manager = new framelane.TaskManager();
          const counter = probe.countFrames();
          const frames = [];
          const step = () => {
            probe.spin(1);
            frames.push(counter.frame);
          };
          const times = (count, start) => Promise.all(Array.from({ length: count }, start));
          const yieldingLoop = async (steps) => {
            for (let i = 0; i < steps; i++) {
              await manager.yield();
              step();
            }
          };
          const workloads = {
            tasks: () => times(60, () => manager.run(step)),
            'generator steps': () =>
              manager.run(function* () {
                for (let i = 0; i < 60; i++) yield step();
              }),
            'yield() calls': () => yieldingLoop(60),
            'concurrent yield() callers': () => times(20, () => yieldingLoop(3)),
          };
          // A page that has only just loaded may not be drawing yet.
          await probe.frames(2);
          await workloads[kind]();
          return frames;
        }, kind);
        expect(frames).toHaveLength(60);
        expect(busiest(frames)).toBeLessThanOrEqual(MOST_PER_FRAME);
        expect(busiest(frames)).toBeGreaterThan(1);
      },
    );

    test('tasks far shorter than a clock step share frames, and still fill more than one', async () => {
      const { ran, frames } = await page.evaluate(async () => {
        const manager = new framelane.TaskManager();
        const counter = probe.countFrames();
        const frames = new Set();
        let ran = 0;
        const step = () => {
          ran++;
          frames.add(counter.frame);
        };
        for (let i = 0; i < 200_000; i++) manager.enroll(new framelane.Task('normal', step));
        await manager.idle();
        return { ran, frames: frames.size };
      });
      expect(ran).toBe(200_000);
      expect(frames).toBeGreaterThan(1);
      expect(ran / frames).toBeGreaterThan(100);
    });

    test('a generator resumes ahead of later tasks of its priority', async () => {
      const order = await page.evaluate(async () => {
        const manager = new framelane.TaskManager();
        const order = [];
        manager.run(function* () {
          for (const step of ['a', 'b', 'c']) {
            probe.spin(4);
            yield order.push(step);
          }
        });
        await manager.run(() => order.push('later'));
        return order;
      });
      expect(order).toEqual(['a', 'b', 'c', 'later']);
    });

    test('no frame is asked for while idle', async () => {
      const requests = await page.evaluate(async () => {
        const request = requestAnimationFrame;
        let count = 0;
        window.requestAnimationFrame = (callback) => {
          count++;
          return request(callback);
        };
        const requestsDuring = async (phase) => {
          count = 0;
          await phase();
          return count;
        };
        let manager;
        return {
          before: await requestsDuring(() => {
            manager = new framelane.TaskManager();
            return probe.sleep(200);
          }),
          working: await requestsDuring(() => manager.run(() => {})),
          after: await requestsDuring(() => probe.sleep(200)),
        };
      });
      expect(requests).toEqual({ before: 0, working: 1, after: 0 });
    });
  });

  describe('inside a worker', () => {
    test.for([
      ['with', true],
      ['without', false],
    ])('a manager runs by priority and in slices, %s frames', async ([, withFrames]) => {
      const result = await page.evaluate(
        (job) =>
          new Promise((resolve, reject) => {
            const worker = new Worker('manager-worker.js', { type: 'module' });
            worker.onmessage = ({ data }) => resolve(data);
            worker.onerror = ({ message }) => reject(new Error(message ?? 'it did not load'));
            worker.postMessage(job);
          }),
        { priorities: ['idle', 'critical', 'normal'], withFrames },
      );
      expect(result).toEqual({ order: ['critical', 'normal', 'idle'], slices: 3 });
    });
  });
});
