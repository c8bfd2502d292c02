/** A Fetcher against real servers, in real time. What takes long is in fetch-waits.test.js. */

import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { Fetcher, HttpError } from 'framelane/fetch';
import { describe, expect, test, vi } from 'vitest';
import { serve } from './scripted-server.js';

const QUICK = { retry: { attempts: 4, minDelay: 1 } };
const failure = (promise) => promise.then(expect.unreachable, (error) => error);
const text = async (promise) => (await promise).text();

describe('a response', () => {
  test('comes once its whole body has, and holds its slot until then', async () => {
    const { url, seen } = await serve((response) => {
      response.write('head ');
      setTimeout(() => response.end('tail'), 60);
    });
    const fetcher = new Fetcher({ concurrency: 1 });
    const [first] = await Promise.all([fetcher.fetch(`${url}/a`), fetcher.fetch(`${url}/b`)]);
    expect(seen[1].at - seen[0].at).toBeGreaterThan(55);
    expect(await first.text()).toBe('head tail');
  });

  test('keeps its URL, and says that it was redirected', async () => {
    const { url } = await serve((response, { path }) =>
      path === '/old' ? response.writeHead(302, { location: '/new' }).end() : response.end('here'),
    );
    const response = await new Fetcher().fetch(new URL('/old', url));
    expect(response).toMatchObject({ url: `${url}/new`, redirected: true, status: 200 });
    expect(await response.text()).toBe('here');
  });

  test('of 204 has no body', async () => {
    const { url } = await serve((response) => response.writeHead(204).end());
    expect(await new Fetcher().fetch(url)).toMatchObject({ status: 204, body: null });
  });

  test.for([304, 400, 404, 501])(
    'of %i is an HttpError, and is not tried again',
    async (status) => {
      const { url, seen } = await serve((response) =>
        response.writeHead(status, { etag: 'a' }).end('why'),
      );
      const error = await failure(new Fetcher(QUICK).fetch(url));
      expect(error).toBeInstanceOf(HttpError);
      expect([error.status, error.response.headers.get('etag'), seen.length]).toEqual([
        status,
        'a',
        1,
      ]);
      expect(await error.response.text()).toBe(status === 304 ? '' : 'why');
    },
  );
});

describe('trying again', () => {
  test.for([408, 429, 500, 502, 503, 504])('follows a %i, four times in all', async (status) => {
    const { url, seen } = await serve((response) => response.writeHead(status).end('busy'));
    const error = await failure(new Fetcher(QUICK).fetch(url));
    expect([error.status, seen.length, await error.response.text()]).toEqual([status, 4, 'busy']);
  });

  test('follows a connection that is cut, before the headers or in the body', async () => {
    const { url } = await serve((response, { count }) => {
      if (count === 1) return response.destroy();
      response.writeHead(200, { 'content-length': 5 });
      if (count === 2) response.write('wh', () => response.destroy());
      else response.end('whole');
    });
    expect(await text(new Fetcher().fetch(url))).toBe('whole');
  });

  test('follows a body that outlasts the timeout, whose connection is closed', async () => {
    const { url, seen } = await serve((response, { count }) =>
      count === 1 ? response.write('never ends') : response.end('whole'),
    );
    expect(await text(new Fetcher(QUICK).fetch(url, { timeout: 300 }))).toBe('whole');
    await vi.waitFor(() => expect(seen[0].wasCut).toBe(true));
  });

  test.for([
    ['PUT', 4],
    ['DELETE', 4],
    ['POST', 1],
    ['PATCH', 1],
  ])('sends a %s %i times, each with its body', async ([method, times]) => {
    const { url, seen } = await serve((response) => response.writeHead(500).end());
    await failure(new Fetcher(QUICK).fetch(url, { method, body: 'a' }));
    await failure(new Fetcher(QUICK).fetch(new Request(url, { method, body: 'a' })));
    expect(seen).toMatchObject(Array(2 * times).fill({ method, body: 'a' }));
  });

  test('is left to a `when` of the application, and for a POST only to that of the call', async () => {
    const { url, seen } = await serve((response) => response.writeHead(409).end());
    const retry = { attempts: 2, minDelay: 1, when: (error) => error.status === 409 };
    await failure(new Fetcher().fetch(url, { method: 'POST', retry }));
    expect(seen).toHaveLength(2);
    await failure(new Fetcher({ retry }).fetch(url, { method: 'POST' }));
    expect(seen).toHaveLength(3);
  });

  test('never follows a streamed body, which is sent whole', async () => {
    const { url, seen } = await serve((response) => response.writeHead(500).end());
    const body = ReadableStream.from(['one ', 'two']).pipeThrough(new TextEncoderStream());
    const retry = { attempts: 4, when: () => true };
    const error = await failure(
      new Fetcher().fetch(url, { method: 'PUT', body, duplex: 'half', retry }),
    );
    expect([error.status, seen]).toMatchObject([500, [{ body: 'one two' }]]);
  });

  test('sends what the request held at the call', async () => {
    const { url, seen } = await serve((response) => response.end());
    const [headers, body] = [{ 'x-tile': 'a' }, Uint8Array.of(97)];
    const sent = new Fetcher().fetch(url, { method: 'PUT', headers, body });
    [headers['x-tile'], body[0]] = ['b', 98];
    await sent;
    expect(seen).toMatchObject([{ headers: { 'x-tile': 'a' }, body: 'a' }]);
  });
});

test('during a Retry-After no request reaches that origin, and others are not slowed', async () => {
  let refusedAt;
  const busy = await serve((response) => {
    if (refusedAt) return response.end();
    refusedAt = performance.now();
    response.writeHead(429, { 'retry-after': '1' }).end();
  });
  const calm = await serve((response) => response.end());
  const fetcher = new Fetcher();
  const first = fetcher.fetch(`${busy.url}/first`);
  await new Promise((resolve) => fetcher.once('task:retry', resolve));
  const paths = Array.from({ length: 30 }, (_, index) => `/${index}`);
  const held = paths.map((path) => fetcher.fetch(busy.url + path, { priority: 'critical' }));
  await Promise.all(paths.map((path) => fetcher.fetch(calm.url + path)));
  expect(busy.seen).toHaveLength(1);
  await Promise.all([first, ...held]);
  expect(busy.seen[1].at - refusedAt).toBeGreaterThanOrEqual(1000);
});

test('with no options, it finds the limit of a server that refuses, and loses nothing', async () => {
  let active = 0;
  const { url, seen } = await serve((response) => {
    if (active >= 3) return response.writeHead(429).end();
    active++;
    setTimeout(() => response.end(`${--active}`), 15);
  });
  const fetcher = new Fetcher();
  await Promise.all(Array.from({ length: 300 }, (_, index) => fetcher.fetch(`${url}/${index}`)));
  expect(seen.length - 300).toBeLessThanOrEqual(18);
});

describe('identical GETs', () => {
  const slowly = (status) => (response) =>
    setTimeout(() => response.writeHead(status).end('tile'), 30);

  test('share a download, and each gets a response of its own', async () => {
    const { url, seen } = await serve(slowly(200));
    const fetcher = new Fetcher();
    const inputs = [`${url}/a`, new URL('/a#part', url), new Request(`${url}/a`)];
    expect(await Promise.all(inputs.map((input) => text(fetcher.fetch(input))))).toEqual(
      Array(3).fill('tile'),
    );
    expect(seen).toHaveLength(1);
    await fetcher.fetch(inputs[0]);
    expect(seen).toHaveLength(2);
  });

  test('can be thousands', async () => {
    const { url } = await serve(slowly(200));
    const fetcher = new Fetcher();
    const texts = await Promise.all(Array.from({ length: 4000 }, () => text(fetcher.fetch(url))));
    expect(new Set(texts)).toEqual(new Set(['tile']));
  });

  test('each get an error of their own', async () => {
    const { url } = await serve(slowly(404));
    const fetcher = new Fetcher();
    const errors = await Promise.all([0, 1].map(() => failure(fetcher.fetch(url))));
    expect(await Promise.all(errors.map(({ response }) => response.text()))).toEqual([
      'tile',
      'tile',
    ]);
  });

  test.for([
    { headers: { authorization: 'other' } },
    { credentials: 'omit' },
    { cache: 'no-store' },
    { redirect: 'error' },
    { referrerPolicy: 'no-referrer' },
    { method: 'HEAD' },
    { timeout: 5000 },
    { retry: 1 },
    { ownOption: {} },
  ])('are not those that differ in %o', async (init) => {
    const { url, seen } = await serve(slowly(200));
    const fetcher = new Fetcher();
    await Promise.all([fetcher.fetch(url), fetcher.fetch(url, init)]);
    expect(seen).toHaveLength(2);
  });

  test('do not include one that was sent before a write', async () => {
    let version = 1;
    const { url } = await serve((response, { method }) => {
      const read = `${method === 'GET' ? version : ++version}`;
      setTimeout(() => response.end(read), read === '1' ? 200 : 0);
    });
    const fetcher = new Fetcher();
    const before = text(fetcher.fetch(url));
    await sleep(50);
    await fetcher.fetch(url, { method: 'POST' });
    expect([await text(fetcher.fetch(url)), await before]).toEqual(['2', '1']);
  });

  test('go on until the last caller has left', async () => {
    const { url, seen } = await serve(
      (response, { path }) => path === '/a' && slowly(200)(response),
    );
    const fetcher = new Fetcher();
    const leaving = new AbortController();
    const { signal } = leaving;
    const gone = ['/a', '/b', '/b'].map((path) => failure(fetcher.fetch(url + path, { signal })));
    const kept = text(fetcher.fetch(`${url}/a`));
    await vi.waitFor(() => expect(seen).toHaveLength(2), { interval: 1 });
    leaving.abort('left');
    expect(await Promise.all([...gone, kept])).toEqual(['left', 'left', 'left', 'tile']);
    await vi.waitFor(() => expect(seen.find(({ path }) => path === '/b').wasCut).toBe(true));
    await fetcher.idle();
  });
});

describe('an error', () => {
  test('names the method, the status and the URL, but not its query', async () => {
    const { url } = await serve((response) => response.writeHead(403).end());
    const error = await failure(new Fetcher({ name: 'tiles' }).fetch(`${url}/0/0/0?key=SECRET`));
    expect(`${error}`).toBe(`HttpError: GET ${url}/0/0/0 in queue "tiles" failed with status 403`);
    expect(inspect(error, { depth: 9 })).not.toContain('SECRET');
  });

  test.for([
    ['TypeError', (response) => response.destroy()],
    ['TypeError', (response) => response.writeHead(307, { location: 'http://[' }).end()],
    ['TimeoutError', () => {}],
  ])('that is a %s does the same', async ([name, answer]) => {
    const { url } = await serve(answer);
    const init = { method: 'POST', timeout: 300, name: 'save' };
    const error = await failure(new Fetcher().fetch(`${url}/a?key=SECRET`, init));
    expect(error).toMatchObject({
      name,
      message: expect.stringContaining(`"save" (POST ${url}/a)`),
    });
    expect(inspect(error, { depth: 9 })).not.toContain('SECRET');
  });

  test.for([
    ['http://user:SECRET@127.0.0.1/a?key=SECRET', {}, /credentials/],
    ['/relative?q=New York&key=SECRET', {}, /URL/],
    ['http://user:a/SECRET@127.0.0.1/a', {}, /credentials/],
    ['data:,', { headers: { authorization: 'SECRET\na' } }, /headers/],
    ['data:,', { body: 'a' }, /body/],
    ['data:,', { priority: 'high' }, /unknown priority "high"/],
    ['data:,', { timeout: -1 }, /timeout/],
    [undefined, {}, /input must be a URL or a Request/],
  ])('in %s %o is thrown at the call, and nothing is enrolled', ([input, init, message]) => {
    const fetcher = new Fetcher();
    expect(() => fetcher.fetch(input, init)).toThrow(message);
    expect(() => fetcher.fetch(input, init)).not.toThrow(/SECRET/);
    expect(fetcher.inspect()).toEqual([]);
  });
});
