import { By, until } from 'selenium-webdriver';
import { describe, expect, test } from 'vitest';
import { eachBrowser } from './harness.js';
import { builtSite } from './site.js';

const site = builtSite(['examples/maplibre', 'examples/leaflet']);

eachBrowser((page) => {
  /** Presses an example's button, and returns how much it added in each frame until `total`. */
  async function runExample(name, total) {
    await page.goto(`${site.url}/examples/${name}/`);
    await page.driver.wait(until.elementLocated(By.css('button:enabled:not(#map *)')), 30_000);
    return page.evaluate(async (total) => {
      const output = document.querySelector('output');
      const perFrame = [];
      // The map must be at rest, or its own frames would do the work unasked.
      await new Promise((resolve) => setTimeout(resolve, 500));
      document.querySelector('button').click();
      for (let added = 0; added < total; added += perFrame.at(-1)) {
        await new Promise(requestAnimationFrame);
        perFrame.push(Number(output.value) - added);
      }
      return perFrame;
    }, total);
  }

  test('waiting work wakes a resting MapLibre map, whose render loop runs it in slices', async ({
    skip,
  }) => {
    const hasWebGL = await page.evaluate(
      () => !!document.createElement('canvas').getContext('webgl2'),
    );
    skip(page.engine === 'firefox' && !hasWebGL, 'headless Firefox has no WebGL 2 here');
    const perFrame = await runExample('maplibre', 300);
    expect(Math.max(...perFrame)).toBeLessThan(300);
    const [atRest, repainted] = await page.evaluate(async () => {
      function countDotPixels() {
        const map = document.querySelector('#map canvas');
        const context = new OffscreenCanvas(map.width, map.height).getContext('2d');
        context.drawImage(map, 0, 0);
        const { data } = context.getImageData(0, 0, map.width, map.height);
        return data.filter((level, index) => index % 4 === 1 && level > 200).length;
      }
      await new Promise((resolve) => setTimeout(resolve, 300));
      const atRest = countDotPixels();
      // A map that is resized draws again. By an even number, the dots fall on the same pixels.
      const container = document.querySelector('#map');
      container.style.width = `${container.clientWidth - 2}px`;
      await new Promise((resolve) => setTimeout(resolve, 500));
      return [atRest, countDotPixels()];
    });
    expect(atRest).toBeGreaterThan(300 * 40);
    // The last slice's four dots are more than a hundredth of all.
    expect(atRest / repainted).toBeCloseTo(1, 2);
  });

  test('Leaflet draws 100,000 points, of which no frame takes a large share', async () => {
    const perFrame = await runExample('leaflet', 100_000);
    expect(Math.max(...perFrame)).toBeLessThan(20_000);
    const paintedShare = await page.evaluate(() => {
      const canvas = document.querySelector('#map canvas');
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const pixels = new Uint32Array(data.buffer);
      return pixels.filter(Boolean).length / pixels.length;
    });
    expect(paintedShare).toBeGreaterThan(0.05);
  });

  test("work follows a WebXR session's frames, and the window's again once it ends", async () => {
    const seen = await page.evaluate(async () => {
      // As on an XRSession, the methods need their `this`.
      const session = {
        callbacks: new Map(),
        handles: 0,
        requestAnimationFrame(callback) {
          this.callbacks.set(++this.handles, callback);
          return this.handles;
        },
        cancelAnimationFrame(handle) {
          this.callbacks.delete(handle);
        },
        present() {
          const due = [...this.callbacks.values()];
          this.callbacks.clear();
          for (const callback of due) callback(performance.now(), {});
        },
      };
      const manager = new framelane.TaskManager();
      const sources = [];
      let source = 'window';
      const step = () => {
        probe.spin(5);
        sources.push(source);
      };
      const tasks = Array.from({ length: 6 }, () => manager.run(step));

      await tasks[0];
      manager.frames = session;
      for (let frame = 0; frame < 3; frame++) {
        await probe.frames(3);
        source = 'session';
        session.present();
        source = 'window';
      }
      const whileIn = session.callbacks.size;
      manager.frames = window;
      const afterwards = session.callbacks.size;
      await manager.idle();
      return { sources, requests: { whileIn, afterwards } };
    });
    expect(seen).toEqual({
      sources: ['window', 'session', 'session', 'session', 'window', 'window'],
      requests: { whileIn: 1, afterwards: 0 },
    });
  });

  describe('finding jank', () => {
    /** What an observer is told while one named and one unnamed task run, and then a mark. */
    const observe = (options) =>
      page.evaluate(async (options) => {
        const entries = [];
        const ended = new Promise((resolve) => {
          new PerformanceObserver((list) => {
            entries.push(...list.getEntries().filter(({ name }) => name !== 'end'));
            if (list.getEntriesByName('end').length > 0) resolve();
          }).observe({ entryTypes: ['mark', 'measure'] });
        });
        const manager = new framelane.TaskManager(options);
        await manager.run(() => probe.spin(5), { name: 'labels' });
        await manager.run(() => probe.spin(5));
        performance.mark('end');
        await ended;
        return {
          spans: entries.map(({ name, startTime, duration, detail }) => ({
            name,
            start: startTime,
            end: startTime + duration,
            track: detail?.devtools.track,
          })),
          buffered: performance.getEntriesByType('measure').length,
        };
      }, options);

    test('a trace shows each slice, and a named task inside its slice', async () => {
      const { spans } = await observe({ trace: true });
      const named = (label) => spans.filter(({ name }) => name === `framelane: ${label}`);
      expect(spans.map(({ track }) => track)).toEqual(Array(3).fill('framelane'));
      expect(named('slice')).toHaveLength(2);
      const [[slice], [task]] = [named('slice'), named('labels')];
      // Clocks are coarse, and their readings are rounded.
      expect(task.end - task.start).toBeGreaterThan(3.9);
      expect(task.start).toBeGreaterThanOrEqual(slice.start);
      expect(task.end).toBeLessThanOrEqual(slice.end + 0.001);
    });

    test("a trace does not fill the page's performance buffer", async () => {
      expect((await observe({ trace: true })).buffered).toBe(0);
    });

    test('nothing is traced by default', async () => {
      expect((await observe({})).spans).toEqual([]);
    });

    test('task:overrun names the task with a long step, and not one that yields', async () => {
      const { reports, overruns } = await page.evaluate(async () => {
        // Wide enough that a busy machine does not make a short step overrun.
        const manager = new framelane.TaskManager({ processLimitTime: 100 });
        const reports = [];
        manager.on('task:overrun', ({ name }, duration) => reports.push({ name, duration }));
        function* inSteps() {
          for (let step = 0; step < 150; step++) yield probe.spin(1);
        }
        manager.run(inSteps, { name: 'in steps' });
        manager.run(() => probe.spin(150), { name: 'at once' });
        await manager.idle();
        return { reports, overruns: manager.stats.overruns };
      });
      expect(reports.map(({ name }) => name)).toEqual(['at once']);
      expect(reports[0].duration).toBeGreaterThan(148);
      expect(overruns).toBe(1);
    });
  });

  describe("processLimitTime: 'auto'", () => {
    /** How many tasks of 1 ms ran in each frame that ran any, beside a renderer of that cost. */
    const tasksPerFrame = (count, renderTime) =>
      page.evaluate(
        async (count, renderTime) => {
          const manager = new framelane.TaskManager({ processLimitTime: 'auto' });
          const counts = [0];
          requestAnimationFrame(function render() {
            counts.push(0);
            probe.spin(renderTime);
            requestAnimationFrame(render);
          });
          await probe.frames(2);
          const step = () => {
            probe.spin(1);
            counts[counts.length - 1]++;
          };
          await Promise.all(Array.from({ length: count }, () => manager.run(step)));
          return counts.filter(Boolean);
        },
        count,
        renderTime,
      );
    const sum = (counts) => counts.reduce((total, count) => total + count);

    test('an empty frame takes more than 3 ms of work, but not all of it', async () => {
      const counts = await tasksPerFrame(600, 0);
      expect(sum(counts)).toBe(600);
      // A budget of 3 ms starts at most four.
      expect(Math.max(...counts)).toBeGreaterThan(5);
      expect(counts.length).toBeGreaterThan(10);
    });

    test('work advances beside a renderer that leaves nothing to spare', async () => {
      const counts = await tasksPerFrame(30, 25);
      expect(sum(counts)).toBe(30);
      expect(counts.length).toBeGreaterThan(1);
    });
  });
});
