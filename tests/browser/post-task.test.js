/* global facade, loadPolyfill */

import { beforeEach, expect, test } from 'vitest';
import { eachBrowser } from './harness.js';

const NAMES = ['scheduler', 'TaskController', 'TaskSignal', 'TaskPriorityChangeEvent'];

eachBrowser((page) => {
  beforeEach(async () => {
    await page.goto(`${page.origin}/tests/browser/pages/post-task.html`);
    // On a busy machine, WebKit's driver can return before the page's module has run.
    await page.driver.wait(() => page.evaluate(() => 'facade' in globalThis), 10_000);
  });

  const hasOwnScheduler = page.engine !== 'webkit';

  test('the polyfill installs the names only where the browser has none', async () => {
    const installed = await page.evaluate(async (names) => {
      document.body.id = 'scheduler';
      await loadPolyfill();
      return names.filter((name) => globalThis[name] === facade[name]);
    }, NAMES);
    expect(installed).toEqual(hasOwnScheduler ? [] : NAMES);
  });

  test.runIf(hasOwnScheduler)('the polyfill adds what an older scheduler lacks', async () => {
    const log = await page.evaluate(async () => {
      const { scheduler, Scheduler, TaskSignal } = globalThis;
      delete Scheduler.prototype.yield;
      delete TaskSignal.any;
      await loadPolyfill();
      const log = [
        globalThis.scheduler === scheduler,
        TaskSignal.any([], { priority: 'background' }).priority,
      ];
      await Promise.all([
        scheduler.postTask(() => log.push('posted')),
        scheduler.yield().then(() => log.push('resumed')),
      ]);
      return log;
    });
    expect(log).toEqual([true, 'background', 'resumed', 'posted']);
  });

  test('code written for the standard runs after the polyfill', async () => {
    const log = await page.evaluate(async () => {
      await loadPolyfill();
      const { scheduler, TaskController, TaskSignal } = globalThis;
      const log = [];
      const post = (name, options) => scheduler.postTask(() => log.push(name), options);
      const [raised, dropped] = [new TaskController(), new TaskController()];
      const signal = TaskSignal.any([], { priority: raised.signal });
      signal.onprioritychange = (event) => log.push(`was ${event.previousPriority}`);
      const tasks = [
        post('background', { priority: 'background' }),
        scheduler.postTask(async () => {
          await scheduler.yield();
          log.push('resumed');
        }),
        post('visible'),
        post('raised', { signal }),
        post('dropped', { signal: dropped.signal }).catch((error) => log.push(error.name)),
      ];
      raised.setPriority('user-blocking');
      dropped.abort();
      await Promise.all(tasks);
      return log;
    });
    expect(log.join()).toBe('was user-visible,AbortError,raised,resumed,visible,background');
  });

  test('fetch obeys a TaskSignal', async () => {
    const outcomes = await page.evaluate(async () => {
      const { TaskController, TaskSignal } = facade;
      const controller = new TaskController();
      const signals = [controller.signal, TaskSignal.any([controller.signal])];
      const load = (signal) =>
        fetch('/package.json', { signal }).then(
          (response) => response.status,
          (error) => error.name,
        );
      const finished = await Promise.all(signals.map(load));
      const pending = signals.map(load);
      controller.abort();
      return [...finished, ...(await Promise.all(pending))];
    });
    expect(outcomes).toEqual([200, 200, 'AbortError', 'AbortError']);
  });

  test.runIf(hasOwnScheduler)("tasks and signals follow the browser's own TaskSignal", async () => {
    const log = await page.evaluate(async () => {
      const { scheduler, TaskSignal } = facade;
      const log = [];
      const post = (name, signal) => scheduler.postTask(() => log.push(name), { signal });
      const native = new globalThis.TaskController({ priority: 'background' });
      const tasks = [
        post('plain'),
        post('native', native.signal),
        post('follower', TaskSignal.any([], { priority: native.signal })),
      ];
      native.setPriority('user-blocking');
      await Promise.all(tasks);
      return log;
    });
    expect(log).toEqual(['native', 'follower', 'plain']);
  });
});
