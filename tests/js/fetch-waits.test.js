/** What a Fetcher does over seconds and minutes, in virtual time and so with a stand-in for `fetch`. */

import { TaskGroup } from 'framelane';
import { Fetcher } from 'framelane/fetch';
import { describe, expect, test, vi } from 'vitest';
import { advance, finish, log, never, note, now, sleep, timers } from './virtual-time.js';

const HOST = 'https://tiles.example.com';
const failure = (promise) => promise.then(expect.unreachable, (error) => error);

/** A fetcher that notes each request, and has `answer` make the response from its number. */
function fetching(answer, options) {
  let count = 0;
  async function fetch(input, init) {
    note(new URL(input.url ?? input).pathname.slice(1));
    const aborted = new Promise((_, reject) => init.signal.addEventListener('abort', reject));
    return Promise.race([answer(++count, init), aborted]);
  }
  return new Fetcher({ fetch, ...options });
}

/** A body that comes a byte at a time, after each of the gaps. */
function trickle(gaps, { signal }) {
  const rest = [...gaps];
  return new ReadableStream({
    start: (stream) => signal.addEventListener('abort', () => stream.error(signal.reason)),
    async pull(stream) {
      if (!rest.length) return stream.close();
      const gap = rest.shift();
      await (gap < Infinity ? sleep(gap) : never());
      stream.enqueue(Uint8Array.of(97));
    },
  });
}

describe('with no timeout', () => {
  test('a slow, steady download goes on', async () => {
    const fetcher = fetching((_, init) => new Response(trickle(Array(5).fill(29_000), init)));
    const response = await finish(fetcher.fetch(`${HOST}/a`));
    expect([await response.text(), log, now()]).toEqual(['aaaaa', ['a at 0'], 145_000]);
  });

  test.for([
    ['before its headers', never, 30_000],
    ['in its body', (_, init) => new Response(trickle([10_000, Infinity], init)), 40_000],
  ])('one that is silent for 30 s %s times out', async ([, answer, at]) => {
    const failed = failure(fetching(answer, { retry: 1 }).fetch(`${HOST}/a`));
    const [error, time] = await finish(failed.then((error) => [error, now()]));
    expect([error.name, time]).toEqual(['TimeoutError', at]);
  });

  test('an upload from a generator goes on while it is steady', async () => {
    async function* body() {
      for (let part = 0; part < 4; part++) yield sleep(20_000, 'a');
    }
    const fetcher = new Fetcher({ fetch: async (request) => new Response(await request.text()) });
    const sent = fetcher.fetch(`${HOST}/a`, { method: 'POST', body: body(), duplex: 'half' });
    expect(await (await finish(sent)).text()).toBe('aaaa');
  });

  test('a large upload is given time for its size', async () => {
    const fetcher = fetching(() => sleep(100_000, new Response()));
    const sent = fetcher.fetch(`${HOST}/a`, { method: 'POST', body: new Uint8Array(1e6) });
    for (let second = 0; second < 100; second++) await advance(1000);
    expect((await sent).ok).toBe(true);
  });
});

test('a timeout covers the whole body, however steady', async () => {
  const fetcher = fetching((_, init) => new Response(trickle([40, 40, 40], init)));
  const error = await finish(failure(fetcher.fetch(`${HOST}/a`, { timeout: 100, retry: 1 })));
  expect(error.message).toBe(`GET ${HOST}/a timed out after 100 ms`);
});

describe('Retry-After', () => {
  const refusingOnce = (headers, status = 503) =>
    fetching((count) => new Response('', count === 1 ? { status, headers } : {}));

  test.for([
    [{ 'retry-after': '120' }, 120_000],
    [{ 'retry-after': 'Thu, 01 Jan 1970 00:02:00 GMT' }, 120_000],
    [{ 'retry-after': 'Thu Jan  1 00:02:00 1970' }, 120_000],
    [
      { 'retry-after': 'Sun, 06 Nov 1994 08:49:37 GMT', date: 'Sun, 06 Nov 1994 08:49:30 GMT' },
      7000,
    ],
  ])('of %o holds the origin', async ([headers, wait]) => {
    const fetcher = refusingOnce(headers);
    fetcher.fetch(`${HOST}/a`);
    await advance(10);
    await finish(fetcher.fetch(`${HOST}/b`));
    expect(log).toEqual(['a at 0', `a at ${wait}`, `b at ${wait}`]);
  });

  test.for(['0', '-5', 'soon', '1 2'])('of "%s" leaves it to the back-off', async (value) => {
    await finish(refusingOnce({ 'retry-after': value }).fetch(`${HOST}/a`));
    expect(Number(log[1].split(' at ')[1])).toSatisfy((at) => at >= 125 && at <= 251);
  });

  test('of more than five minutes rejects, and hangs nothing', async () => {
    const fetcher = refusingOnce({ 'retry-after': '301' }, 429);
    expect((await finish(failure(fetcher.fetch(`${HOST}/a`)))).status).toBe(429);
    await finish(fetcher.fetch(`${HOST}/b`));
    expect(log).toEqual(['a at 0', 'b at 10']);
  });

  test('of more than five minutes also rejects what waits for that origin, unsent', async () => {
    const refusal = () => new Response('', { status: 429, headers: { 'retry-after': '3600' } });
    const fetcher = fetching((count) => (count === 1 ? refusal() : new Response()), {
      concurrency: 1,
    });
    const calls = [`${HOST}/a`, `${HOST}/b`, 'https://other.example/c'].map((url) =>
      fetcher.fetch(url),
    );
    const outcomes = await finish(Promise.allSettled(calls));
    expect(outcomes.map(({ value, reason }) => (value ?? reason).status)).toEqual([429, 429, 200]);
    expect(log).toEqual(['a at 0', 'c at 0']);
  });

  test('that comes once by chance does not keep the limit down', async () => {
    const refusal = new Response('', { status: 503, headers: { 'retry-after': '5' } });
    const fetcher = fetching((count) => (count === 3 ? refusal : sleep(100, new Response())));
    await finish(
      Promise.all(Array.from({ length: 1500 }, (_, index) => fetcher.fetch(`${HOST}/${index}`))),
    );
    expect(now()).toBeLessThan(15_000);
  });

  test('holds the origin even where the request is not tried again', async () => {
    const fetcher = refusingOnce({ 'retry-after': '2' });
    await finish(failure(fetcher.fetch(`${HOST}/a`, { method: 'POST' })));
    expect(timers()).toBe(0);
    await finish(fetcher.fetch(`${HOST}/b`));
    expect(log).toEqual(['a at 0', 'b at 2000']);
  });
});

describe('with no Retry-After', () => {
  const fetchAll = (fetcher, count) =>
    finish(
      Promise.all(
        Array.from({ length: count }, (_, index) =>
          fetcher.fetch(`${HOST}/${index}`).then(
            ({ status }) => ({ status, at: now() }),
            ({ status }) => ({ status, at: now() }),
          ),
        ),
      ),
    );
  const answering = (statusOf) =>
    fetching((count) => sleep(20, new Response('', { status: statusOf(count) })));

  test.for([
    [1, 1000, 20, 200],
    [2, 1000, 30, 200],
    [20, 1000, 200, 200],
    [20, 1000, 200, 404],
    [100, 10_000, 400, 200],
  ])(
    'a limit of %i in %i ms loses none of %i requests for a %i',
    async ([limit, per, count, status]) => {
      const used = [];
      const fetcher = answering(() => {
        const window = Math.floor(now() / per);
        return (used[window] = (used[window] ?? 0) + 1) > limit ? 429 : status;
      });
      const results = await fetchAll(fetcher, count);
      expect(results.filter((result) => result.status !== status)).toEqual([]);
      expect(now()).toBeLessThan((3 * per * count) / limit);
    },
  );

  test('a few URLs that always answer 503 do not stall the others', async () => {
    const fetcher = answering(() => (parseInt(log.at(-1)) < 10 ? 503 : 200));
    const served = (await fetchAll(fetcher, 100)).slice(10);
    expect(served.filter(({ status, at }) => status !== 200 || at > 5000)).toEqual([]);
  });

  test('an outage of ten seconds loses nothing', async () => {
    const results = await fetchAll(
      answering(() => (now() < 10_000 ? 503 : 200)),
      100,
    );
    expect(results.filter(({ status }) => status !== 200)).toEqual([]);
  });

  test.for([429, 503])(
    'a server that answers %i for good is given up after five minutes',
    async (status) => {
      const results = await fetchAll(
        answering(() => status),
        2000,
      );
      expect(results.filter((result) => result.status !== status || result.at > 400_000)).toEqual(
        [],
      );
    },
  );
});

describe('offline', () => {
  function goOffline() {
    const [navigator, window] = [{ onLine: false }, new EventTarget()];
    vi.stubGlobal('navigator', navigator);
    for (const method of ['addEventListener', 'removeEventListener'])
      vi.stubGlobal(method, window[method].bind(window));
    const answer = () => (navigator.onLine ? new Response() : Promise.reject(new TypeError('no')));
    function goOnline({ silently } = {}) {
      navigator.onLine = true;
      if (!silently) window.dispatchEvent(new Event('online'));
    }
    return { fetcher: fetching(answer, { retry: 1, concurrency: 1 }), goOnline };
  }

  test('uses no attempt and no slot, and sends no POST', async () => {
    const { fetcher, goOnline } = goOffline();
    const all = [fetcher.fetch(`${HOST}/a`), fetcher.fetch(`${HOST}/b`, { method: 'POST' })];
    await advance(60_500);
    expect(fetcher.inspect()).toMatchObject(Array(2).fill({ waitingFor: 'online' }));
    goOnline();
    await finish(Promise.all(all));
    expect([log, timers()]).toEqual([['a at 0', 'a at 60500', 'b at 60500'], 0]);
  });

  test('ends even where no event says so', async () => {
    const { fetcher, goOnline } = goOffline();
    const response = fetcher.fetch(`${HOST}/a`);
    await advance(500);
    goOnline({ silently: true });
    await finish(response);
    expect(log).toEqual(['a at 0', 'a at 1000']);
  });

  test('can be cancelled, which leaves no timer', async () => {
    const { fetcher } = goOffline();
    const failed = failure(fetcher.fetch(`${HOST}/a`));
    await advance(500);
    fetcher.dispose();
    expect([(await failed).name, timers()]).toEqual(['AbortError', 0]);
  });

  test('still gets what a cache has', async () => {
    goOffline();
    expect((await finish(fetching(() => new Response()).fetch(`${HOST}/a`))).ok).toBe(true);
  });
});

describe('priority', () => {
  const oneAtATime = () => fetching(() => sleep(10, new Response()), { concurrency: 1 });

  test('is passed on to the browser', async () => {
    const passed = [];
    const fetcher = fetching((_, init) => new Response(passed.push(init.priority)));
    for (const priority of ['critical', 'essential', 'normal', 'idle'])
      fetcher.fetch(`${HOST}/${priority}`, { priority });
    await finish();
    expect(passed).toEqual(['high', 'high', 'auto', 'low']);
  });

  test('of a shared download is that of its most urgent caller', async () => {
    const fetcher = oneAtATime();
    fetcher.fetch(`${HOST}/shared`, { priority: 'idle' });
    fetcher.fetch(`${HOST}/other`);
    await finish(fetcher.fetch(`${HOST}/shared`, { priority: 'critical' }));
    expect(log).toEqual(['shared at 0', 'other at 10']);
  });

  test.for(['critical', 'idle'])('%s is terminated without the other caller', async (priority) => {
    const fetcher = oneAtATime();
    const calls = ['critical', 'idle'].map((priority) => fetcher.fetch(`${HOST}/a`, { priority }));
    fetcher.terminate(priority);
    const statuses = (await finish(Promise.allSettled(calls))).map(({ status }) => status);
    const expected = ['rejected', 'fulfilled'];
    expect(statuses).toEqual(priority === 'critical' ? expected : expected.toReversed());
  });

  test('and rank follow a job, which also cancels', async () => {
    const fetcher = oneAtATime();
    let centre = 0;
    const tiles = new TaskGroup({
      key: (x) => x,
      rank: (x) => Math.abs(x - centre),
      run: (x, parent) => fetcher.fetch(`${HOST}/${x}`, { parent }),
    });
    tiles.update([0, 1, 2, 3]);
    await advance(5);
    centre = 3;
    tiles.update([0, 2, 3]);
    await finish();
    expect(log).toEqual(['0 at 0', '3 at 10', '2 at 20']);
  });
});

test('maxWaiting refuses a new download, but not a caller who joins one', async () => {
  const fetcher = fetching(() => new Response(), { maxWaiting: 1 });
  const calls = [fetcher.fetch(`${HOST}/a`), fetcher.fetch(`${HOST}/a`)];
  expect(() => fetcher.fetch(`${HOST}/b`)).toThrow(RangeError);
  await finish(Promise.all(calls));
  expect(log).toEqual(['a at 0']);
});
