import { Key } from 'selenium-webdriver';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { eachBrowser } from './harness.js';

const PATIENCE = { timeout: 10_000 };
const [GREEN, BLUE] = [
  [0x5e, 0xe0, 0xb5],
  [0x62, 0xb6, 0xff],
];
const RED = [0xff, 0x6b, 0x7a];
const WORKING = { listens: true, samples: true, asksForFrames: true };
const RESTING = { listens: false, samples: false, asksForFrames: false };

const like = (pattern) => expect.stringMatching(pattern);

// Every test runs under the page's strict policy.
eachBrowser((page) => {
  const eventually = (read) => expect.poll(read, PATIENCE);
  const press = (label) => page.evaluate((label) => probe.press(label), label);
  const pixels = (section, color) =>
    page.evaluate((...args) => probe.pixels(...args), section, color);
  const activity = () => page.evaluate(() => window.activity());
  const text = (selector) =>
    page.evaluate((selector) => probe.all(selector)[0].textContent, selector);

  /** The cells of each row of a section. */
  const rows = (section) =>
    page.evaluate(
      (section) =>
        probe
          .all(`.${section} li`)
          .map((row) => [...row.children].map((cell) => cell.textContent || cell.title)),
      section,
    );

  /** For each job in view: its own line, then one for each stage. */
  const jobs = () =>
    page.evaluate(() => probe.all('.rows [role=img]').map((row) => row.title.split('\n')));

  beforeEach(async () => {
    await page.driver.manage().window().setRect({ width: 1000, height: 800 });
    await page.goto(`${page.origin}/tests/browser/pages/inspector.html`);
    // WebKit's driver may return before the page's module has run.
    await eventually(() => page.evaluate(() => 'probe' in window)).toBe(true);
  });

  afterEach(async () => {
    const { errors, violations } = await page.evaluate(async () => ({
      ...(await probe.uncaught()),
      violations: probe.violations,
    }));
    expect(violations).toEqual([]);
    expect(errors.filter((error) => !error.includes('meant to fail'))).toEqual([]);
  });

  describe('queues', () => {
    test('are counted by priority, and by what their tasks wait for', async () => {
      await page.evaluate(() => {
        const pool = new framelane.Pool({ name: 'network', concurrency: 2 });
        const manager = new framelane.TaskManager({ frames: 'manual' });
        probe.show([pool, manager]);
        for (const priority of ['critical', 'critical', 'critical', 'idle', 'idle'])
          pool.spawn(probe.never, { priority });
        pool.spawn(probe.never, { delay: 60_000 });
        manager.spawn(() => {});
        Object.assign(window, { pool, manager });
      });
      await eventually(() => rows('queues')).toEqual([
        [
          'network',
          '2 running · 4 waiting',
          'critical 3 · normal 1 · idle 2',
          '3 for slot · 1 for delay',
        ],
        ['TaskManager 2', '1 waiting', 'normal 1', '1 for frame'],
      ]);

      await page.evaluate(() => {
        window.pool.terminateAll();
        window.pool.pause();
        window.manager.dispose();
      });
      await eventually(() => rows('queues')).toEqual([
        ['network', 'paused · 2 stopping', '', ''],
        ['TaskManager 2', 'disposed', '', ''],
      ]);
    });

    test('say how many tasks were not asked, and a backlog does not hide what runs', async () => {
      await page.evaluate(() => {
        const pool = new framelane.Pool({ name: 'pool', concurrency: 1 });
        probe.show([pool]);
        for (let count = 0; count < 5000; count++) pool.spawn(probe.never, { priority: 'idle' });
        pool.spawn(probe.never, { priority: 'critical', name: 'urgent' });
      });
      await eventually(() => rows('queues')).toEqual([
        [
          'pool',
          '1 running · 5,000 waiting',
          'critical 1 · idle 5,000',
          '249 for slot · 4,751 not examined',
        ],
      ]);
      expect((await jobs())[0]).toEqual([like(/^urgent in pool: running/)]);
      expect(await page.evaluate(() => probe.all('.rows > * > *').length)).toBeLessThanOrEqual(300);
    });

    test('of framelane/slim are shown too', async () => {
      await page.evaluate(async () => {
        const slim = await probe.load('/dist/slim.js');
        await slim.init('/dist/framelane.wasm');
        const pool = new slim.Pool();
        probe.show([pool]);
        pool.spawn(probe.never);
      });
      await eventually(() => rows('queues')).toEqual([['Pool 1', '1 running', 'normal 1', '']]);
    });
  });

  test('a long step shows in the frames, and heads the longest steps', async () => {
    await page.evaluate(async () => {
      const manager = new framelane.TaskManager({ name: 'frames', processLimitTime: 5 });
      probe.show([manager]);
      await probe.frames(5);
      for (let index = 0; index < 50; index++) manager.spawn(() => {}, { name: `small ${index}` });
      for (const [name, duration] of [
        ['labels', 60],
        ['roads', 150],
        ['labels', 90],
        ['labels', 50],
      ])
        await manager.run(() => probe.spin(duration), { name });
      await probe.frames(3);
      probe.press('Pause');
    });
    const steps = await rows('longest-steps');
    expect(steps.map(([name]) => name)).toEqual([
      'roads',
      'labels',
      ...Array(3).fill(like(/^small/)),
    ]);
    expect(parseFloat(steps[0][1])).toBeGreaterThanOrEqual(149);
    expect(parseFloat(steps[1][1])).toBeGreaterThanOrEqual(89);

    const [, used] = /^tasks up to (\d+) ms · budget 5 ms$/.exec(await text('.used'));
    expect(+used).toBeGreaterThanOrEqual(149);
    expect(+/worst (\d+) ms/.exec(await text('.frames .reading'))[1]).toBeGreaterThan(120);
    expect(
      await page.evaluate(() => probe.all('.frames canvas')[0].getAttribute('aria-label')),
    ).toMatch(/^\d+ frames, [1-9]\d* late/);
    expect(await pixels('frames', GREEN)).toBeGreaterThan(0);

    await press('Clear');
    expect(await rows('longest-steps')).toEqual([]);
    expect(await jobs()).toEqual([]);
    expect(await pixels('frames', GREEN)).toBe(0);
  });

  describe('workers', () => {
    test('each have a lane, with the call that they run or are stopping', async () => {
      await page.evaluate(() => {
        const pool = probe.workerPool({ size: 2, grace: 60_000 });
        probe.show([pool]);
        const { signal } = (window.controller = new AbortController());
        pool.run('hold', ['a'], { name: 'first', signal }).catch(() => {});
        pool.run('hold', ['b'], { name: 'second' });
      });
      const statuses = async () => (await rows('workers')).map((row) => row[2]).sort();
      await eventually(statuses).toEqual(['first', 'second']);
      await eventually(() => rows('workers')).toEqual(
        ['0', '1'].map((number) => [
          number,
          like(`^worker ${number} of workers: [1-9]\\d% busy`),
          like(/./),
        ]),
      );
      expect(await pixels('workers', GREEN)).toBeGreaterThan(100);

      await page.evaluate(() => window.controller.abort());
      await eventually(statuses).toEqual(['second', 'stopping first']);
      await page.evaluate(() => probe.release());
      await eventually(statuses).toEqual(['idle', 'idle']);
    });

    test('that a manager passes tasks to are shown once, and so are the tasks', async () => {
      await page.evaluate(() => {
        const workers = probe.workerPool({ size: 1 });
        const manager = new framelane.TaskManager({ name: 'frames', workers });
        probe.show([manager, workers]);
        manager.enroll(new framelane.WorkerTask('hold', 'a'), { name: 'decode' });
      });
      await eventually(() => rows('workers')).toEqual([['0', like(/of workers/), 'decode']]);
      await eventually(jobs).toEqual([[like(/^decode in workers: running/)]]);
    });

    test('count a call that was sent ahead as waiting', async () => {
      await page.evaluate(async () => {
        const pool = probe.workerPool({ size: 1 });
        // Calls that have been quick are sent ahead.
        for (let call = 0; call < 100; call++) await pool.run('as', ['echo', call]);
        pool.run('as', ['hold', 'a']);
        pool.run('as', ['hold', 'b']);
        await null;
        await null;
        probe.show([pool]);
        probe.press('Pause');
        window.running = pool.status.find((row) => row.priority === 'normal').running;
      });
      expect(await page.evaluate(() => window.running)).toBe(2);
      expect(await rows('queues')).toEqual([
        ['workers', '1 running · 1 waiting', 'normal 2', '1 for worker'],
      ]);
    });
  });

  test('hosts show their learned limit and back-off, and those in trouble are listed', async () => {
    const limit = await page.evaluate(async () => {
      const busy = () => new Response('', { status: 503, headers: { 'Retry-After': '60' } });
      const fetch = async (url) => (url.includes('busy') ? busy() : probe.never());
      const fetcher = new framelane.Fetcher({ fetch });
      probe.show([fetcher]);
      for (let host = 0; host < 20; host++) fetcher.fetch(`https://${host}.example/tile`);
      fetcher.fetch('https://busy.example/tile');
      await new Promise((resolve) => fetcher.once('task:retry', resolve));
      return fetcher.partitions.find(({ name }) => name.includes('busy')).limit;
    });
    await eventually(async () => (await rows('hosts')).at(-1)).toEqual([
      'busy.example',
      '1 task',
      `learned limit ${limit}`,
      like(/^backs off (5\d|60) s$/),
    ]);
    expect((await rows('hosts'))[0]).toEqual(['0.example', '1 task', 'learned limit 6', '']);
    expect(await text('.hosts .reading')).toBe('6 of 21');
  });

  describe('jobs', () => {
    test('hold their stages, with the time that each waited and ran', async () => {
      await page.evaluate(async () => {
        const network = new framelane.Fetcher({
          name: 'network',
          fetch: () => probe.sleep(150).then(() => new Response('tile')),
        });
        const workers = probe.workerPool();
        const frames = new framelane.TaskManager({ name: 'frames' });
        const tiles = new framelane.TaskGroup({
          name: 'tiles',
          key: String,
          async run(key, parent) {
            await network.fetch(`https://a.example/${key}`, { parent });
            await workers.run('echo', [key], { parent, name: 'decode' });
            await frames.run(() => {}, { parent, name: 'paint', delay: 120 });
          },
        });
        probe.show([tiles, network, workers, frames]);
        await tiles.add('3/4/2').promise;
      });
      await eventually(jobs).toEqual([
        [
          like(/^3\/4\/2 in tiles: done/),
          like(
            /^GET https:\/\/a.example\/3\/4\/2 in network: done, waited .*, ran (1[4-9]\d|[2-9]\d\d) ms$/,
          ),
          like(/^decode in workers: done/),
          like(/^paint in frames: done, waited (1[1-9]\d|[2-9]\d\d) ms, ran \d/),
        ],
      ]);
      expect(await pixels('jobs', BLUE)).toBeGreaterThan(50);
      expect(await pixels('jobs', RED)).toBe(0);
    });

    test('tell retries, failures, cancels and waits apart, and can be just the unfinished', async () => {
      await page.evaluate(async () => {
        const pool = new framelane.Pool({ name: 'pool' });
        probe.show([pool]);
        const retry = { attempts: 3, minDelay: 10 };
        const flaky = ({ attempt }) => attempt < 3 && probe.fail('no');
        await pool.run(flaky, { name: 'flaky', retry });
        await pool.run(() => probe.fail('no'), { name: 'broken' }).catch(() => {});
        pool.spawn(probe.never, { name: 'stale' }).abort();
        pool.spawn(flaky, { name: 'patient', retry: { attempts: 2, when: () => 60_000 } });
      });
      await eventually(jobs).toEqual([
        [like(/^patient in pool: waits for retry, .*, 1 retry$/)],
        [like(/^stale in pool: cancelled, .* ran 0.0 ms$/)],
        [like(/^broken in pool: failed/)],
        [like(/^flaky in pool: done, .*, 2 retries$/)],
      ]);
      expect(await pixels('jobs', RED)).toBeGreaterThan(0);
      await press('Unfinished');
      expect(await jobs()).toEqual([[like(/^patient/)]]);
    });

    test('that began before it opened are found, and say so', async () => {
      await page.evaluate(async () => {
        const pool = new framelane.Pool({ name: 'pool' });
        const run = (_, parent) => pool.run(probe.never, { parent, name: 'fetch' });
        const tiles = new framelane.TaskGroup({ name: 'tiles', key: String, run });
        tiles.add('a');
        await probe.sleep(20);
        probe.show([pool, tiles]);
      });
      await eventually(jobs).toEqual([
        [like(/^a in tiles: running.*not recorded$/), like(/^fetch in pool: running/)],
      ]);
    });

    test('are limited in number, and so are their stages', async () => {
      await page.evaluate(async () => {
        const pool = new framelane.Pool({ name: 'pool' });
        probe.show([pool]);
        for (let index = 0; index < 400; index++) await pool.run(() => {}, { name: `${index}` });
        await pool.run(async (parent) => {
          for (let index = 0; index < 30; index++) await pool.run(() => {}, { parent });
        });
        probe.press('Pause');
      });
      const all = await jobs();
      expect(all).toHaveLength(100);
      expect(all[0]).toHaveLength(14);
      expect(all[0].at(-1)).toBe('and 18 more stages');
      expect(all.at(-1)).toEqual([like(/^301 in pool/)]);
    });
  });

  test('a failure that nobody observes, and work that is stuck, are still reported', async () => {
    const { errors } = await page.evaluate(async () => {
      const pool = new framelane.Pool({ grace: 10 });
      probe.show([pool]);
      pool.spawn(() => probe.fail('meant to fail'));
      const stuck = pool.spawn(probe.never, { name: 'meant to fail too' });
      await probe.sleep(20);
      stuck.abort();
      await probe.sleep(100);
      return probe.uncaught();
    });
    expect(errors).toEqual(['Error: meant to fail', like(/had not stopped/)]);
  });

  test('names are shown as text, and cannot widen the panel', async () => {
    const name = '<img src=x onerror=alert(1)><style>*{display:none}</style>';
    await page.evaluate(async (name) => {
      const pool = new framelane.Pool({ name, priorities: [name, 'normal'] });
      const manager = new framelane.TaskManager({ name: 'W'.repeat(100_000) });
      const workers = probe.workerPool();
      probe.showInspector([pool, manager, workers]);
      await manager.run(() => {}, { name: '__proto__' });
      pool.spawn(probe.never, { name, partition: name, priority: name });
      workers.run('hold', ['a'], { name });
    }, name);
    await eventually(async () => (await rows('workers'))[0]?.[2]).toBe(name);
    expect((await rows('queues'))[0]).toEqual([name, '1 running', `${name} 1`, '']);
    expect((await rows('queues'))[1][0]).toBe(`${'W'.repeat(200)}…`);
    expect((await rows('hosts'))[0][0]).toBe(name);
    expect((await rows('longest-steps'))[0][0]).toBe('__proto__');
    expect((await jobs())[0][0]).toContain(name);
    expect(
      await page.evaluate(() => ({
        markup: probe.all('img, style, [style]').length + probe.host().hasAttribute('style'),
        overflowing: probe.all('section').filter((part) => part.scrollWidth > part.clientWidth)
          .length,
      })),
    ).toEqual({ markup: 0, overflowing: 0 });
  });

  test('it lies over the page, or fills its container', async () => {
    const { floating, contained } = await page.evaluate(() => {
      const box = () => probe.all('.panel')[0].getBoundingClientRect().toJSON();
      const inspector = probe.showInspector([]);
      const floating = { ...box(), position: getComputedStyle(probe.host()).position };
      inspector.dispose();
      probe.show([]);
      return { floating, contained: box() };
    });
    expect(floating).toMatchObject({ position: 'fixed', top: 8, width: 380 });
    expect(contained).toMatchObject({ width: 800, height: 480 });
  });

  test('in a window of 320 px it fits, with targets of 44 px', async () => {
    const { sizes, left, right, overflowing } = await page.evaluate(async () => {
      const frame = Object.assign(document.createElement('iframe'), { width: 320, height: 568 });
      frame.src = location.href;
      await new Promise((resolve) =>
        document.body.appendChild(frame).addEventListener('load', resolve),
      );
      const inner = frame.contentWindow;
      inner.probe.showInspector([new framelane.Pool()]);
      const boxes = inner.probe.all('button').map((button) => button.getBoundingClientRect());
      return {
        ...inner.probe.host().getBoundingClientRect().toJSON(),
        sizes: boxes.map(({ width, height }) => Math.min(width, height)),
        overflowing: inner.probe
          .all('.bar, section')
          .some((part) => part.scrollWidth > part.clientWidth),
      };
    });
    expect({ sizes, left, right, overflowing }).toEqual({
      sizes: [44, 44, 44, 44],
      left: 8,
      right: 312,
      overflowing: false,
    });
  });

  test('the keyboard reaches every control, scrolls the jobs, and collapses it', async () => {
    await page.evaluate(async () => {
      const pool = new framelane.Pool({ name: 'pool' });
      document.body.appendChild(document.createElement('button')).focus();
      probe.show([pool]);
      for (let index = 0; index < 80; index++) await pool.run(() => {}, { name: `job ${index}` });
    });
    const type = (key) => page.driver.actions().sendKeys(key).perform();
    const focused = () =>
      page.evaluate(() => {
        const element = probe.host().shadowRoot.activeElement;
        const label = element.getAttribute('aria-label') ?? element.textContent;
        return getComputedStyle(element).outlineStyle === 'solid'
          ? label
          : `${label}, with no ring`;
      });
    await eventually(async () => (await jobs())[0]).toEqual([like(/^job 79 /)]);
    for (const label of [
      'Inspector',
      'Clear',
      'Pause',
      'Readings',
      'Unfinished',
      'Jobs, latest first',
    ]) {
      await type(Key.TAB);
      expect(await focused()).toBe(label);
    }
    await type(Key.END);
    await eventually(async () => (await jobs()).at(-1)).toEqual([like(/^job 0 /)]);

    const state = () =>
      page.evaluate(() => [
        probe.all('h2 button')[0].getAttribute('aria-expanded'),
        probe.host().offsetHeight,
      ]);
    await type(Key.ESCAPE);
    expect(await focused()).toBe('Inspector');
    expect(await state()).toEqual(['false', 36]);
    await type(Key.ENTER);
    expect(await state()).toEqual(['true', 480]);
  });

  test('paused, it keeps its picture while the queues go on, and catches up on resuming', async () => {
    await page.evaluate(async () => {
      const pool = new framelane.Pool({ name: 'pool', concurrency: 1 });
      probe.show([pool]);
      pool.spawn(() => new Promise((resolve) => (window.finish = resolve)), { name: 'first' });
      pool.spawn(probe.never, { name: 'second' });
      await probe.frames(3);
      probe.press('Pause');
    });
    const picture = async () => [await rows('queues'), await jobs(), await pixels('jobs', GREEN)];
    await page.evaluate(() => probe.frames(3));
    const before = await picture();
    expect(before[1]).toEqual([
      [like(/^first in pool: running/)],
      [like(/^second in pool: waits for slot/)],
    ]);
    await page.evaluate(() => (window.finish(), probe.sleep(1200)));
    expect(await picture()).toEqual(before);
    await press('Resume');
    expect(await jobs()).toEqual([[like(/^second in pool: running/)]]);
  });

  describe('does no work', () => {
    const display = (value) =>
      page.evaluate((value) => {
        probe.host().parentElement.style.display = value;
        return probe.sleep(300);
      }, value);

    beforeEach(() =>
      page.evaluate(() => {
        const pool = (window.pool = new framelane.Pool());
        probe.spyOn(pool);
        probe.show([pool]);
      }),
    );

    test.for([
      ['paused', () => press('Pause'), () => press('Resume')],
      ['collapsed', () => press('Inspector'), () => press('Inspector')],
      ['in a hidden page', () => page.hide(), () => page.show()],
      ['under display: none', () => display('none'), () => display('')],
    ])('%s', async ([, stop, start]) => {
      await stop();
      await eventually(activity).toEqual(RESTING);
      await start();
      await eventually(activity).toEqual(WORKING);
    });

    test('but recording, while it is scrolled out of sight', async () => {
      await page.evaluate(() => void (probe.host().parentElement.style.marginTop = '5000px'));
      await eventually(activity).toEqual({ ...WORKING, samples: false });
      await page.evaluate(async () => {
        await window.pool.run(() => {}, { name: 'unseen' });
        probe.host().scrollIntoView();
      });
      await eventually(jobs).toEqual([[like(/^unseen/)]]);
    });

    test('once disposed, whatever happens to the page', async () => {
      await eventually(activity).toEqual(WORKING);
      await page.evaluate(() => {
        window.inspector.dispose();
        window.inspector.dispose();
        document.dispatchEvent(new Event('visibilitychange'));
      });
      expect(await activity()).toEqual(RESTING);
      expect(await page.evaluate(() => probe.host())).toBe(null);
    });
  });

  test.runIf(page.engine === 'chromium').for(['open', 'paused', 'disposed'])(
    '%s, it keeps no finished task alive',
    async (state) => {
      await page.evaluate(async (state) => {
        const queues = [new framelane.Pool(), new framelane.TaskManager(), probe.workerPool()];
        const inspector = probe.show((window.queues = queues));
        const tasks = [
          queues[0].spawn(() => probe.sleep(700)),
          queues[1].spawn(() => {}),
          queues[2].enroll(new framelane.WorkerTask('spin', 'a', 700)),
        ];
        window.references = tasks.map((task) => new WeakRef(task));
        await new Promise((resolve) => queues[2].once('task:start', resolve));
        if (state === 'paused') probe.press('Pause');
        if (state === 'disposed') inspector.dispose();
        await Promise.all(queues.map((queue) => queue.idle()));
      }, state);
      await eventually(async () => {
        await page.cdp('HeapProfiler.collectGarbage');
        return page.evaluate(() => window.references.map((task) => !!task.deref()));
      }).toEqual([false, false, false]);
    },
  );

  test('bad arguments throw at the call, and leave nothing behind', async () => {
    const messages = await page.evaluate(() => {
      const pool = new framelane.Pool();
      const calls = [
        [pool],
        [[pool, undefined]],
        [[pool], null],
        [[pool], document.body],
        [[pool], { container: '#panel' }],
        [[pool], { parent: document.body }],
      ];
      return calls.map((args) => {
        try {
          probe.showInspector(...args);
        } catch (error) {
          return String(error);
        }
      });
    });
    expect(messages).toEqual([
      'TypeError: queues must be an array of queues, not an object',
      'TypeError: queues[1] must be a TaskManager, Pool, WorkerPool or TaskGroup, not undefined',
      'TypeError: options must be an object, not null',
      'TypeError: options must be { container }, not an element',
      'TypeError: container must be an element, not "#panel"',
      'TypeError: unknown option "parent"; showInspector has container',
    ]);
    expect(await page.evaluate(() => probe.host())).toBe(null);
  });
});
