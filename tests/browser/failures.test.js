import { expect, test } from 'vitest';
import { eachBrowser } from './harness.js';

eachBrowser((page) => {
  const uncaught = () => page.evaluate(() => probe.uncaught());

  test.for(['fail', 'failLater'])(
    "an unobserved failure reaches the window's 'error' once, and work goes on (%s)",
    async (action) => {
      const next = await page.evaluate(async (action) => {
        const manager = new framelane.TaskManager();
        manager.enroll(new framelane.Task('normal', probe[action], 'bad tile'));
        const next = manager.run(() => 'ran');
        await manager.idle();
        return next;
      }, action);
      expect(next).toBe('ran');
      expect(await uncaught()).toEqual({ errors: ['Error: bad tile'], rejections: [] });
    },
  );

  test('an observed failure does not reach the window', async () => {
    const message = await page.evaluate(() =>
      new framelane.TaskManager().run(() => probe.fail('bad tile')).catch((error) => error.message),
    );
    expect(message).toBe('bad tile');
    expect(await uncaught()).toEqual({ errors: [], rejections: [] });
  });

  test('a failed run() that nobody awaits is an unhandled rejection', async () => {
    await page.evaluate(() => {
      const manager = new framelane.TaskManager();
      manager.run(() => probe.fail('bad tile'));
      return manager.idle();
    });
    expect(await uncaught()).toEqual({ errors: [], rejections: ['Error: bad tile'] });
  });

  test.for(['signal', 'terminateAll', 'dispose'])(
    'cancelling by %s raises no unhandled rejection',
    async (way) => {
      const statuses = await page.evaluate(async (way) => {
        const manager = new framelane.TaskManager();
        const controller = new AbortController();
        const { signal } = controller;
        const running = await new Promise((started) => {
          const rejectOnAbort = (task) =>
            new Promise((_, reject) => {
              task.signal.onabort = () => reject(task.signal.reason);
              started(task);
            });
          manager.run(rejectOnAbort, { signal });
        });
        manager.pause();
        const waiting = manager.enroll(new framelane.Task('normal', () => {}), { signal });
        void waiting.promise;

        if (way === 'signal') controller.abort();
        else manager[way]();
        return [running.status, waiting.status];
      }, way);
      expect(statuses).toEqual(['abort', 'abort']);
      expect(await uncaught()).toEqual({ errors: [], rejections: [] });
    },
  );
});
