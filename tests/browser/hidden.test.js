import { expect, test } from 'vitest';
import { eachBrowser } from './harness.js';

/** At the one timer or frame a second that a hidden page gets, these would outlast the test. */
const TASKS = 400;

eachBrowser((page) => {
  /** Leaves a paused `manager` in the page, with tasks that log the page's state in `states`. */
  const prepare = (options) =>
    page.evaluate(
      (options, count) => {
        window.manager = new framelane.TaskManager(options);
        window.states = [];
        window.manager.pause();
        for (let i = 0; i < count; i++) {
          window.manager.run(() => {
            probe.spin(1);
            window.states.push(document.visibilityState);
          });
        }
      },
      options,
      TASKS,
    );
  const resume = () => page.evaluate(() => window.manager.resume());
  const statesNow = () => page.evaluate(() => window.states);
  const statesWhenIdle = () => page.evaluate(() => window.manager.idle().then(() => window.states));

  test('work that starts in a hidden page runs to its end', async () => {
    await prepare({});
    await page.hide();
    await resume();
    expect(await statesWhenIdle()).toEqual(Array(TASKS).fill('hidden'));
  });

  test('work goes on when the page is hidden while it waits for a frame', async () => {
    await prepare({});
    await page.evaluate(() => {
      // However long minimising takes, this keeps the manager busy and the tasks waiting.
      window.manager.run(
        function* () {
          while (!document.hidden) yield probe.spin(1);
        },
        { priority: 'critical' },
      );
    });
    await resume();
    await page.hide();
    const states = await statesWhenIdle();
    expect(states).toHaveLength(TASKS);
    expect(states.at(-1)).toBe('hidden');
  });

  test("with whenHidden: 'pause', work waits until the page is shown", async () => {
    await prepare({ whenHidden: 'pause' });
    await page.hide();
    await resume();
    // Long enough for Firefox to give a hidden page one of its rare frames.
    await page.evaluate(() => probe.sleep(1500));
    expect(await statesNow()).toEqual([]);

    await page.show();
    expect(await statesWhenIdle()).toEqual(Array(TASKS).fill('visible'));
  });
});
