/** What only a browser's `fetch` can show. The rest is in tests/js. */

import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../js/scripted-server.js';
import { eachBrowser } from './harness.js';

eachBrowser((page) => {
  test('callers of one download each get the whole body, through a redirect and a cut connection', async () => {
    const { url, seen } = await serve((response, { path, count }) => {
      if (path === '/old') return response.writeHead(302, { location: '/new' }).end();
      response.writeHead(200, { 'content-length': 3e6, 'cache-control': 'no-store' });
      if (count === 1) response.write(Buffer.alloc(1e5), () => response.destroy());
      else response.end(Buffer.alloc(3e6));
    });
    const results = await page.evaluate((url) => {
      const fetcher = new framelane.Fetcher();
      const read = async (response) => [response.url, (await response.arrayBuffer()).byteLength];
      return Promise.all([0, 1, 2].map(() => fetcher.fetch(url).then(read)));
    }, `${url}/old`);
    expect(results).toEqual(Array(3).fill([`${url}/new`, 3e6]));
    expect(seen.filter(({ path }) => path === '/new')).toHaveLength(2);
  });

  test('a body that stalls times out, and 204 and 304 have none', async () => {
    const { url } = await serve((response, { path }) =>
      path === '/stall'
        ? response.write(Buffer.alloc(4096))
        : response.writeHead(+path.slice(1)).end(),
    );
    const results = await page.evaluate((url) => {
      const fetcher = new framelane.Fetcher({ timeout: 1000, retry: 1 });
      const outcome = (path) =>
        fetcher.fetch(url + path).then(
          ({ status }) => status,
          ({ name }) => name,
        );
      return Promise.all(['/stall', '/204', '/304'].map(outcome));
    }, url);
    expect(results).toEqual(['TimeoutError', 204, 'HttpError']);
  });

  test.for([
    [true, (wait) => wait === 2000],
    [false, (wait) => wait <= 250],
  ])('Retry-After of another origin is read if it is exposed: %s', async ([isExposed, isRight]) => {
    const exposed = isExposed && { 'access-control-expose-headers': 'retry-after' };
    const { url } = await serve((response) =>
      response.writeHead(429, { 'retry-after': '2', ...exposed }).end(),
    );
    const wait = await page.evaluate((url) => {
      const fetcher = new framelane.Fetcher();
      fetcher.fetch(url);
      return new Promise((resolve) =>
        fetcher.once('task:retry', (error, task, wait) => resolve(wait)),
      );
    }, url);
    expect(wait).toSatisfy(isRight);
  });

  test('a relative URL, a form and an opaque response work', async () => {
    const { url, seen } = await serve((response, { count }) =>
      response.writeHead(count === 1 ? 500 : 200).end(),
    );
    const results = await page.evaluate(async (url) => {
      const [fetcher, body] = [new framelane.Fetcher(), new FormData()];
      body.set('place', 'Oslo');
      const { name } = await (await fetcher.fetch('/package.json')).json();
      const opaque = await fetcher.fetch(`${url}/opaque`, { mode: 'no-cors' });
      const retry = { attempts: 2, when: () => true };
      return [
        name,
        opaque.type,
        (await fetcher.fetch(`${url}/form`, { method: 'POST', body, retry })).ok,
      ];
    }, url);
    expect(results).toEqual(['framelane', 'opaque', true]);
    const { headers, body } = seen.at(-1);
    expect((await new Response(body, { headers }).formData()).get('place')).toBe('Oslo');
  });

  test.runIf(page.engine === 'chromium')('offline, it waits without using an attempt', async () => {
    const { url } = await serve((response) => response.end('tile'));
    const conditions = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
    const setOffline = (offline) =>
      page.cdp('Network.emulateNetworkConditions', { ...conditions, offline });
    onTestFinished(() => setOffline(false));
    await page.cdp('Network.enable');
    await setOffline(true);
    const waitingFor = await page.evaluate(async (url) => {
      const fetcher = new framelane.Fetcher({ retry: 1 });
      window.text = fetcher.fetch(url).then((response) => response.text());
      await probe.sleep(500);
      return fetcher.inspect()[0].waitingFor;
    }, url);
    await setOffline(false);
    expect([waitingFor, await page.evaluate(() => window.text)]).toEqual(['online', 'tile']);
  });
});
