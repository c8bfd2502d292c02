import { expect, onTestFinished, test } from 'vitest';
import { SERVER_LIMIT, startStrictServer } from '../js/strict-server.js';
import { eachBrowser } from './harness.js';
import { runSandboxed, standalonePage } from './standalone-page.js';

eachBrowser((page) => {
  /** Opens a second tab, and returns a function for each that runs code there. */
  async function twoTabs() {
    const { driver } = page;
    const [home, url] = [await driver.getWindowHandle(), await driver.getCurrentUrl()];
    await driver.switchTo().newWindow('tab');
    await page.goto(url);
    const guest = await driver.getWindowHandle();
    async function closeSecond() {
      if ((await driver.getAllWindowHandles()).includes(guest)) {
        await driver.switchTo().window(guest);
        await driver.close();
      }
      await driver.switchTo().window(home);
    }
    onTestFinished(closeSecond);
    const [first, second] = [home, guest].map((handle) => async (action, ...args) => {
      await driver.switchTo().window(handle);
      return page.evaluate(action, ...args);
    });
    return { first, second, closeSecond };
  }

  /** Has two tabs send `count` requests each to a strict server, starting together. */
  async function sendFromTwoTabs(options, count) {
    const server = await startStrictServer();
    onTestFinished(server.close);
    const { first, second } = await twoTabs();
    async function prepare(options, url, count) {
      // Vitest rewrites `import()` in this file, so a module script loads the client.
      const script = Object.assign(document.createElement('script'), { type: 'module' });
      script.text = `import { sendMixedRequests } from '/tests/js/mixed-requests.js';
        loaded(sendMixedRequests);`;
      const send = await new Promise((loaded) => {
        window.loaded = loaded;
        document.head.append(script);
      });
      window.channel = new BroadcastChannel('start');
      window.tally = new Promise((start) => (window.channel.onmessage = start)).then(() =>
        send(new framelane.Pool(options), url, count),
      );
    }
    for (const tab of [first, second]) await tab(prepare, options, server.url, count);
    await second(() => new BroadcastChannel('start').postMessage(null));
    const tallies = [await second(() => window.tally), await first(() => window.tally)];
    return { tallies, seen: server.seen };
  }

  test('two tabs that share a pool never make a sixth request', async () => {
    const options = { concurrency: SERVER_LIMIT, shared: 'api' };
    const { tallies, seen } = await sendFromTwoTabs(options, 500);
    const tally = { served: 490, cancelled: 10, refusals: 0 };
    expect(tallies).toMatchObject([tally, tally]);
    expect(tallies[0].timeouts + tallies[1].timeouts).toBeGreaterThan(0);
    expect(seen.peak).toBe(SERVER_LIMIT);
  });

  test('two tabs that do not share one do', async () => {
    const { seen } = await sendFromTwoTabs({ concurrency: SERVER_LIMIT }, 200);
    expect(seen.peak).toBeGreaterThan(SERVER_LIMIT);
  });

  test('a closed tab frees its slots', async () => {
    const { first, second, closeSecond } = await twoTabs();
    await second(async () => {
      const pool = new framelane.Pool({ concurrency: 2, shared: 'api' });
      const occupy = (started) => pool.run(() => new Promise(() => started()));
      await Promise.all([new Promise(occupy), new Promise(occupy)]);
    });
    const before = await first(async () => {
      const pool = new framelane.Pool({ concurrency: 2, shared: 'api' });
      window.task = pool.enroll(new framelane.Task('normal', () => 'ran'));
      await probe.sleep(200);
      return window.task.status;
    });
    expect(before).toBe('normal');
    await closeSecond();
    expect(await first(() => window.task.promise)).toBe('ran');
  });

  test('a waiting task asks for one lock, and gets whichever slot comes free', async () => {
    const seen = await page.evaluate(async () => {
      const [holder, pool] = [0, 1].map(
        () => new framelane.Pool({ concurrency: 6, shared: 'one' }),
      );
      const releases = [];
      const occupy = (started) =>
        holder.run(() => new Promise((end) => started(releases.push(end))));
      await Promise.all(Array.from({ length: 6 }, () => new Promise(occupy)));
      const task = pool.spawn(() => 'ran');
      await probe.sleep(500);
      const { pending } = await navigator.locks.query();
      releases[0]();
      return [pending.length, await task.promise];
    });
    expect(seen).toEqual([1, 'ran']);
  });

  test('a task is not kept behind one long task while other slots change hands', async () => {
    const result = await page.evaluate(async () => {
      const [busy, pool] = [0, 1].map(() => new framelane.Pool({ concurrency: 2, shared: 'long' }));
      await new Promise((started) => busy.run(() => new Promise(() => started())));
      for (let count = 0; count < 500; count++) busy.run(() => probe.sleep(20));
      await probe.sleep(50);
      return pool.run(() => busy.status[2].size > 250);
    });
    expect(result).toBe(true);
  });

  test.runIf(page.engine === 'chromium')(
    'a frozen tab takes no slot, and goes on when it is thawed',
    async () => {
      const { first, second } = await twoTabs();
      await first(async () => {
        window.pool = new framelane.Pool({ concurrency: 1, shared: 'frozen' });
        await new Promise((started) =>
          window.pool.run(() => new Promise((end) => started((window.end = end)))),
        );
      });
      await second(async () => {
        window.waiting = new framelane.Pool({ concurrency: 1, shared: 'frozen' }).run(
          () => 'thawed',
        );
        await probe.sleep(100);
      });
      await page.cdp('Page.setWebLifecycleState', { state: 'frozen' });
      const frozen = await page.driver.getWindowHandle();
      const result = await first(() => {
        window.end();
        return Promise.race([window.pool.run(() => 'ran'), probe.sleep(3000, 'blocked')]);
      });
      await page.driver.switchTo().window(frozen);
      await page.cdp('Page.setWebLifecycleState', { state: 'active' });
      expect([result, await second(() => window.waiting)]).toEqual(['ran', 'thawed']);
    },
  );

  test('in a sandboxed frame, a shared pool says why its tasks fail', async () => {
    const program = `import { Pool } from 'framelane';
      Promise.try(() => new Pool({ shared: 'api' }).run(() => 'ran'))
        .catch(String).then((result) => parent.postMessage(result, '*'));`;
    expect(await runSandboxed(page, await standalonePage(program))).toMatch(/sandboxed frame/);
  });

  test('pools of different names do not hold each other up', async () => {
    const result = await page.evaluate(async () => {
      const [tiles, fonts] = ['tiles', 'fonts'].map(
        (shared) => new framelane.Pool({ concurrency: 1, shared }),
      );
      return tiles.run(() => fonts.run(() => 'ran'));
    });
    expect(result).toBe('ran');
  });

  test('a busy pool does not keep another of its name out', async () => {
    const order = await page.evaluate(async () => {
      const create = () => new framelane.Pool({ concurrency: 1, shared: 'turns' });
      const [busy, other, order] = [create(), create(), []];
      for (let count = 0; count < 20; count++) busy.run(() => probe.sleep(2, order.push('busy')));
      await Promise.all([other.run(() => order.push('other')), busy.idle()]);
      return order;
    });
    expect(order.indexOf('other')).toBeLessThan(10);
  });

  test('parents that hold every shared slot lend them to their children', async () => {
    const results = await page.evaluate(() => {
      const pools = [0, 1].map(() => new framelane.Pool({ concurrency: 2, shared: 'nested' }));
      const parentIn = (pool, index) =>
        pool.run((parent) => probe.sleep(50).then(() => pool.run(() => index, { parent })));
      return Promise.all(pools.map(parentIn));
    });
    expect(results).toEqual([0, 1]);
  });

  test.for(['finishing', 'terminateAll', 'dispose'])('no lock is left after %s', async (way) => {
    const locks = await page.evaluate(async (way) => {
      const pool = new framelane.Pool({ concurrency: 3, shared: way });
      await new Promise((started) => {
        for (let count = 0; count < 9; count++) pool.run(() => probe.sleep(20, started()));
      });
      pool[way]?.();
      await pool.idle();
      await probe.sleep(200);
      const { held, pending } = await navigator.locks.query();
      return [...held, ...pending].filter(({ name }) => name.endsWith(way));
    }, way);
    expect(locks).toEqual([]);
  });
});
