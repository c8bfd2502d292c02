import { readFile } from 'node:fs/promises';
import { By, Key } from 'selenium-webdriver';
import { Pointer } from 'selenium-webdriver/lib/input.js';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { vectorTiles } from '../../www/tiles/plugin.ts';
import { eachBrowser } from './harness.js';
import { builtSite, inspectorTexts } from './site.js';

const PATIENCE = { timeout: 45_000 };

const site = builtSite(['tiles'], [vectorTiles()]);

eachBrowser((page) => {
  const byId = (id) => page.driver.findElement(By.id(id));
  const press = (label) => page.driver.findElement(By.xpath(`//button[.="${label}"]`)).click();
  const cancelled = async () => Number(await byId('cancelled').getAttribute('textContent'));

  const tiles = () =>
    page.evaluate(() =>
      [...document.querySelectorAll('.tile')].map((tile) => ({ ...tile.dataset })),
    );
  const paths = async () => (await tiles()).map((tile) => tile.path);
  const stages = async () => [...new Set((await tiles()).map((tile) => tile.stage))];
  const allReach = (stage) => expect.poll(stages, PATIENCE).toEqual([stage]);

  /** Reloads, and from then on logs each change of a tile's stage as `window.changes`. */
  const reloadAndWatch = () =>
    page.evaluate(() => {
      const middle = (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
      };
      const map = document.getElementById('map');
      const [mapX, mapY] = middle(map);
      window.changes = [];
      new MutationObserver((records) => {
        for (const { target, oldValue: left } of records) {
          if (!target.isConnected) continue;
          const [x, y] = middle(target);
          const distance = Math.hypot(x - mapX, y - mapY);
          window.changes.push({ path: target.dataset.path, left, distance });
        }
      }).observe(map, { subtree: true, attributeFilter: ['data-stage'], attributeOldValue: true });
      document.getElementById('reload').click();
    });
  const changes = () => page.evaluate(() => window.changes);

  beforeEach(async () => {
    await page.driver.manage().window().setRect({ width: 1100, height: 800 });
    await page.goto(`${site.url}/tiles/`);
    await page.evaluate(() => {
      window.errors = [];
      for (const type of ['error', 'unhandledrejection'])
        addEventListener(type, (event) =>
          window.errors.push(String(event.message ?? event.reason)),
        );
    });
    await byId('failure-rate').sendKeys(Key.HOME);
    await byId('latency').sendKeys(Key.HOME);
    await expect.poll(paths, PATIENCE).not.toEqual([]);
  });

  afterEach(async () => expect(await page.evaluate(() => window.errors)).toEqual([]));

  test.for(['Bangkok', 'Chicago', 'Nepal'])('every tile of %s in view is drawn', async (name) => {
    await press(name);
    await allReach('done');
    for (const path of await paths()) expect(path).toContain(name.toLowerCase());
    const colors = await page.evaluate(() =>
      [...document.querySelectorAll('.tile canvas')].map((canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      }),
    );
    // A tile of open water has few colours, and one left blank has one.
    expect(colors.filter((count) => count > 20).length).toBeGreaterThan(colors.length / 2);
    await expect.poll(() => byId('map').getAttribute('aria-busy')).toBe('false');
  });

  test('tiles start from the centre outwards, and each goes through every stage', async () => {
    await allReach('done');
    await reloadAndWatch();
    await allReach('done');
    const log = await changes();
    for (const path of await paths()) {
      const left = log.filter((change) => change.path === path).map((change) => change.left);
      expect(left, path).toEqual(['waiting', 'fetching', 'decoding', 'drawing']);
    }
    const distances = log.filter(({ left }) => left === 'waiting').map(({ distance }) => distance);
    expect(distances.length).toBeGreaterThan(8);
    // Tiles stand on whole pixels.
    const inward = distances.filter((distance, index) => distance < distances[index - 1] - 4);
    expect(inward).toEqual([]);
  });

  // WebKitGTK's driver turns touches into mouse events.
  test.for(page.engine === 'webkit' ? ['mouse'] : ['mouse', 'touch'])(
    'a drag by %s cancels the tiles that leave, and loads those that enter',
    async (type) => {
      await byId('latency').sendKeys(Key.END);
      await press('Reload');
      const before = { paths: await paths(), cancelled: await cancelled() };
      const origin = await byId('map');
      const pointer = new Pointer(type, type);
      const drag = [
        pointer.move({ origin, x: 200, duration: 0 }),
        pointer.press(),
        pointer.move({ origin, x: -200, duration: 50 }),
        pointer.release(),
      ];
      await page.driver
        .actions()
        .insert(pointer, ...drag)
        .perform();
      await expect.poll(cancelled).toBeGreaterThan(before.cancelled);
      expect(await page.driver.findElements(By.css('#overview [data-stage=stale]'))).not.toEqual(
        [],
      );

      await byId('latency').sendKeys(Key.HOME);
      await allReach('done');
      expect((await paths()).filter((path) => !before.paths.includes(path))).not.toEqual([]);
    },
  );

  test('zooming in drops tiles, and loads none again', async () => {
    await allReach('done');
    await reloadAndWatch();
    await allReach('done');
    const before = { tiles: (await paths()).length, changes: (await changes()).length };
    await press('+');
    await press('+');
    await expect.poll(async () => (await paths()).length, PATIENCE).toBeLessThan(before.tiles);
    expect(await changes()).toHaveLength(before.changes);
  });

  test('a tile fails after four tries, and loads once the server is back', async () => {
    await byId('failure-rate').sendKeys(Key.END);
    await reloadAndWatch();
    /** For each tile that has failed and been taken up again, how often it was fetched before. */
    const tries = async () =>
      Object.values(Object.groupBy(await changes(), ({ path }) => path))
        .map((own) => own.map(({ left }) => left))
        .filter((left) => left.includes('failed'))
        .map(
          (left) =>
            left.slice(0, left.indexOf('failed')).filter((stage) => stage === 'fetching').length,
        );
    await expect.poll(tries, PATIENCE).toEqual((await paths()).map(() => 4));
    // Once queued again it waits, whether or not a slot is free.
    for (const path of await paths()) {
      const own = (await changes()).filter((change) => change.path === path);
      expect(own.map(({ left }) => left).join(), path).not.toContain('failed,fetching');
    }

    await byId('failure-rate').sendKeys(Key.HOME);
    await allReach('done');
  });

  test('a request that never answers is tried again', async () => {
    await allReach('done');
    const stall = site.stall(new RegExp((await paths())[0]));
    await reloadAndWatch();
    await expect.poll(() => stall.requests, PATIENCE).toBe(1);
    stall.end();
    await allReach('done');
    expect((await changes()).map(({ left }) => left)).toContain('retrying');
  });

  test("Reload works at once when the worker's script is back", async () => {
    const outage = site.fail(/worker/);
    await page.goto(`${site.url}/tiles/`);
    await page.evaluate(() => void (window.errors = []));
    await byId('failure-rate').sendKeys(Key.HOME);
    await byId('latency').sendKeys(Key.HOME);
    await expect.poll(stages, PATIENCE).toContain('failed');
    outage.end();
    await reloadAndWatch();
    await allReach('done');
    expect((await changes()).map(({ left }) => left)).not.toContain('failed');
  });

  test.for(['Chicago', 'Reload'])('%s starts the cancelled count again', async (label) => {
    await byId('latency').sendKeys(Key.END);
    await press('Reload');
    await byId('map').sendKeys('+');
    await expect.poll(cancelled, PATIENCE).toBeGreaterThan(0);
    // The zoom glides on for a moment, and would drop some of the new tiles too.
    await byId('latency').sendKeys(Key.HOME);
    await allReach('done');
    await byId('latency').sendKeys(Key.END);
    await press(label);
    await press(label);
    await expect.poll(cancelled, PATIENCE).toBe(0);
  });

  test('the inspector follows a tile through every queue, also after a reload', async () => {
    await press('Reload');
    await allReach('done');
    const stages =
      /^\S+ in tiles: done.*\nGET .* in network: done.*\ndecode in workers: done.*\npaint .* in frames: done/;
    await expect
      .poll(() => inspectorTexts(page, '.rows [role=img]'), PATIENCE)
      .toContainEqual(expect.stringMatching(stages));
    expect(await inspectorTexts(page, '.hosts .limit')).toEqual([
      expect.stringMatching(/^learned limit \d/),
    ]);
  });

  test("the page shows the loader's own source, and credits the data", async () => {
    const source = await readFile(new URL('../../www/tiles/loader.ts', import.meta.url), 'utf8');
    const shown = await byId('listing').getAttribute('textContent');
    expect(shown).toContain('new TaskGroup(');
    expect(source).toContain(shown);
    const credit = await page.driver.findElement(By.css('.attribution')).getText();
    expect(credit).toBe('© OpenStreetMap contributors, ODbL');
  });
});
