/** Pages that browsers starve of frames, timers or time. */

import { setTimeout as sleep } from 'node:timers/promises';
import { By } from 'selenium-webdriver';
import { expect, test } from 'vitest';
import { eachBrowser } from './harness.js';

/** Leaves a task in the page that times out after 1.5 s, and ends when `finish` is called. */
const startTimedTask = (page) =>
  page.evaluate(async () => {
    const action = () => new Promise((resolve) => (window.finish = resolve));
    window.outcome = new framelane.Pool().run(action, { timeout: 1500 }).catch(({ name }) => name);
    await probe.sleep(0);
  });

const finishTimedTask = (page) =>
  page.evaluate(async () => {
    await probe.sleep(20);
    window.finish('done');
    return window.outcome;
  });

eachBrowser((page) => {
  test('a cross-origin iframe that is out of sight gets its slices, and its pool keeps pace', async () => {
    const { slices, steps, frames, visibilityState } = await page.evaluate(async () => {
      const iframe = document.createElement('iframe');
      iframe.src = new URL('offscreen.html', location.href.replace('127.0.0.1', 'localhost'));
      iframe.style = 'position: absolute; top: 10000px';
      document.body.append(iframe);
      return new Promise((resolve) => (window.onmessage = ({ data }) => resolve(data)));
    });
    expect(visibilityState).toBe('visible');
    if (page.engine === 'chromium') expect(frames).toBeLessThan(10);
    // WebKit gives such an iframe 30 frames a second. Throttled timers alone would give four slices.
    expect(slices).toBeGreaterThan(50);
    expect(steps).toBeGreaterThan(300);
  });

  test.for(['iframe', 'popup'])('work outlives the %s that gave its frames', async (kind) => {
    // A popup needs a click.
    await page.evaluate((kind) => {
      const button = document.body.appendChild(document.createElement('button'));
      button.onclick = () =>
        kind === 'popup' && (window.popup = open('', '', 'width=200,height=200'));
    }, kind);
    await page.driver.findElement(By.css('button')).click();
    const { before, after } = await page.evaluate(async (kind) => {
      const iframe =
        kind === 'iframe' && document.body.appendChild(document.createElement('iframe'));
      const frames = iframe ? iframe.contentWindow : window.popup;
      const manager = new framelane.TaskManager({ frames });
      let ran = 0;
      const tasks = Array.from({ length: 30 }, () => manager.run(() => (ran++, probe.spin(2))));
      await tasks[1];
      if (iframe) iframe.remove();
      else frames.close();
      const before = ran;
      await manager.idle();
      return { before, after: ran };
    }, kind);
    expect(before).toBeLessThan(30);
    expect(after).toBe(30);
  });

  test("a pool's generator keeps its pace in a hidden page", async () => {
    await page.hide();
    const steps = await page.evaluate(async () => {
      let steps = 0;
      function* action() {
        for (const end = performance.now() + 2000; performance.now() < end; steps++)
          yield probe.spin(1);
      }
      await new framelane.Pool().run(action);
      return steps;
    });
    // On throttled timers alone it would take about ten.
    expect(steps).toBeGreaterThan(400);
  });

  test('time in the back-forward cache is not part of a timeout', async () => {
    await startTimedTask(page);
    await page.evaluate(() => {
      dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }));
      probe.spin(1600);
      dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }));
    });
    expect(await finishTimedTask(page)).toBe('done');
  });
});

eachBrowser(
  (page) => {
    async function freeze(duration) {
      await page.cdp('Page.setWebLifecycleState', { state: 'frozen' });
      await sleep(duration);
      await page.cdp('Page.setWebLifecycleState', { state: 'active' });
      await page.show();
    }

    test('time in which the page was frozen is not part of a timeout', async () => {
      await page.hide();
      await startTimedTask(page);
      await freeze(2500);
      expect(await finishTimedTask(page)).toBe('done');
    });

    test('the rest of that timeout still counts', async () => {
      await page.hide();
      await startTimedTask(page);
      await freeze(500);
      expect(await page.evaluate(() => window.outcome)).toBe('TimeoutError');
    });

    test('rates and retries go on where chained timers fire once a minute', async () => {
      await page.hide();
      await page.evaluate(() => {
        const counts = (window.counts = { chained: 0, starts: 0, attempts: 0 });
        const chain = () => setTimeout(() => (counts.chained++, chain()), 50);
        chain();
        const pool = new framelane.Pool({ rate: { limit: 1, per: 50 } });
        for (let i = 0; i < 100; i++) pool.run(() => counts.starts++);
        const retry = { attempts: 100, when: () => 50 };
        new framelane.Pool().run(() => Promise.reject(counts.attempts++), { retry });
      });
      await sleep(14_000);
      const { chained, starts, attempts } = await page.evaluate(() => window.counts);
      expect(chained).toBeLessThan(10);
      expect(Math.min(starts, attempts)).toBeGreaterThan(11);
    });
  },
  {
    only: 'chromium',
    // In place of five minutes.
    args: ['--enable-features=IntensiveWakeUpThrottling:grace_period_seconds/1'],
  },
);

eachBrowser(
  (page) => {
    test('a clock that steps once a frame makes no overruns, and the budget holds', async () => {
      const { clockStep, steps, stats } = await page.evaluate(async () => {
        const start = performance.now();
        while (performance.now() === start);
        const clockStep = performance.now() - start;

        let state = 1;
        const work = (turns) => {
          for (let turn = 0; turn < turns; turn++) state = (Math.imul(state, 48_271) + 1) | 0;
        };
        let turnsPerMillisecond = 0;
        for (
          const end = performance.now() + 500;
          performance.now() < end;
          turnsPerMillisecond += 200
        )
          work(100_000);

        const manager = new framelane.TaskManager();
        const steps = 4000;
        for (let i = 0; i < steps; i++) manager.run(() => work(turnsPerMillisecond / 10));
        await manager.idle();
        return { clockStep, steps, stats: manager.stats };
      });
      expect(clockStep).toBeGreaterThan(16);
      expect(stats.overruns).toBeLessThan(3);
      // Thirty fit the budget. A slice that ran until the clock moved would take about a hundred.
      expect(steps / stats.frames).toBeGreaterThan(3);
      expect(steps / stats.frames).toBeLessThan(50);
    });
  },
  { only: 'firefox', prefs: { 'privacy.resistFingerprinting': true } },
);
