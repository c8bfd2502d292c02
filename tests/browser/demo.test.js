import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { By, Key } from 'selenium-webdriver';
import { Pointer } from 'selenium-webdriver/lib/input.js';
import { build } from 'vite';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { serve } from '../../scripts/browsers/serve.ts';
import { root } from '../../scripts/run.mjs';
import { eachBrowser } from './harness.js';
import { inspectorTexts } from './site.js';

/** Open sea west of France. The most crowded part of the map lies to the east. */
const ATLANTIC = { zoom: 5, latitude: 48, longitude: -8 };

// Without a GPU, and beside other work, WebKit can take tens of seconds to draw one view.
const PATIENCE = { timeout: 60_000 };
vi.setConfig({ testTimeout: 2 * PATIENCE.timeout });

let folder;
let site;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'framelane-demo-'));
  await build({
    configFile: join(root, 'www/vite.config.ts'),
    logLevel: 'error',
    build: { outDir: folder },
  });
  site = await serve(folder);
});

afterAll(async () => {
  await site?.close();
  await rm(folder, { recursive: true });
});

eachBrowser((page) => {
  const byId = (id) => page.driver.findElement(By.id(id));
  const count = async (id) => Number(await byId(id).getAttribute('textContent'));

  /** The view in the address, once the map has stood still for a few frames with no work left. */
  async function settledView() {
    const hash = await page.evaluate(async () => {
      const map = document.getElementById('map');
      for (let still = 0, last; still < 5;) {
        await new Promise(requestAnimationFrame);
        const position = map.firstElementChild.style.transform + location.hash;
        still = position === last && map.ariaBusy === 'false' ? still + 1 : 0;
        last = position;
      }
      return location.hash;
    });
    const [zoom, latitude, longitude] = hash.slice(1).split('/').map(Number);
    return { zoom, latitude, longitude };
  }

  /** For coastlines, detail and labels: the colour at the middle of the map, and a checksum. */
  const sheets = () =>
    page.evaluate(() => {
      const map = document.getElementById('map');
      const view = map.getBoundingClientRect();
      return [...map.children].slice(1).map((canvas) => {
        const context = canvas.getContext('2d');
        const box = canvas.getBoundingClientRect();
        const x = ((view.x + view.width / 2 - box.x) / box.width) * canvas.width;
        const y = ((view.y + view.height / 2 - box.y) / box.height) * canvas.height;
        const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
        return {
          middle: [...context.getImageData(x, y, 1, 1).data],
          checksum: data.reduce((sum, byte) => (sum * 31 + byte) | 0, 0),
        };
      });
    });

  /** Drags the map westwards in quick strokes, which brings Ukraine to the middle. */
  async function dragToUkraine(type) {
    const origin = await byId('map');
    const pointer = new Pointer(type, type);
    const stroke = () => [
      pointer.move({ origin, x: 150, duration: 0 }),
      pointer.press(),
      pointer.move({ origin, x: -150, duration: 50 }),
      pointer.release(),
    ];
    await page.driver
      .actions({ async: true })
      .insert(pointer, ...stroke(), ...stroke(), ...stroke())
      .perform();
  }

  const SEA = [7, 13, 24, 255];
  const LAND = [20, 32, 51, 255];

  const addressOf = ({ zoom, latitude, longitude }) => `#${zoom}/${latitude}/${longitude}`;

  async function open(view) {
    await page.goto(`${site.url}/${addressOf(view)}`);
    await expect.poll(() => byId('map').getAttribute('aria-busy'), PATIENCE).toBe('false');
  }

  beforeEach(async () => {
    await page.driver.manage().window().setRect({ width: 1280, height: 900 });
    await open(ATLANTIC);
  });

  // WebKitGTK's driver turns touches into mouse events.
  const touchless = page.engine === 'webkit';

  test.for(touchless ? ['mouse'] : ['mouse', 'touch'])(
    'a drag by %s cancels stale work and draws the new view',
    async (type) => {
      const before = await sheets();
      expect(before[0].middle).toEqual(SEA);
      // The smallest budget leaves work waiting between one stroke and the next.
      await byId('budget').sendKeys(Key.HOME);
      const cancelled = await count('cancelled');

      await dragToUkraine(type);

      const { longitude } = await settledView();
      expect(longitude).toBeCloseTo(
        ATLANTIC.longitude + (900 * 360) / (256 * 2 ** ATLANTIC.zoom),
        1,
      );
      expect(await count('cancelled')).toBeGreaterThan(cancelled);
      const after = await sheets();
      expect(after[0].middle).toEqual(LAND);
      for (const layer of [1, 2])
        expect([0, before[layer].checksum]).not.toContain(after[layer].checksum);
    },
  );

  test('the unscheduled switch draws the same picture, with no workers and no cancelling', async () => {
    const scheduled = await sheets();
    const byWorkers = await count('drawn');
    expect(byWorkers).toBeGreaterThan(0);

    await byId('unscheduled').click();
    await expect.poll(() => byId('budget').isEnabled(), PATIENCE).toBe(false);
    // Work can go stale until the main thread has its own copy of the data.
    await byId('map').sendKeys('-');
    await settledView();
    const cancelled = await count('cancelled');
    await dragToUkraine('mouse');
    await settledView();
    expect(await sheets()).not.toEqual(scheduled);

    // Back by the address, because two drags need not end on the same pixel.
    await page.evaluate((hash) => void (location.hash = hash), addressOf(ATLANTIC));
    await expect.poll(sheets, PATIENCE).toEqual(scheduled);
    expect(await count('cancelled')).toBe(cancelled);
    expect(await count('drawn')).toBe(byWorkers);
  });

  test.skipIf(touchless)(
    'spreading two fingers to twice the distance zooms in one level',
    async () => {
      const origin = await byId('map');
      const actions = page.driver.actions({ async: true });
      for (const side of [-1, 1]) {
        const finger = new Pointer(`finger ${side}`, 'touch');
        actions.insert(
          finger,
          finger.move({ origin, x: 50 * side }),
          finger.press(),
          finger.move({ origin, x: 100 * side }),
          finger.release(),
        );
      }
      await actions.perform();
      expect((await settledView()).zoom).toBeCloseTo(ATLANTIC.zoom + 1, 1);
    },
  );

  test("the inspector shows each worker's lane, and each cell's stages", async () => {
    await byId('zoom-out').click();
    const titles = () => inspectorTexts(page, '[role=img]');
    await expect
      .poll(titles, PATIENCE)
      .toEqual(
        expect.arrayContaining([
          expect.stringMatching(/^worker 0 of workers/),
          expect.stringMatching(
            /^labels .* in cells: done.*\nlabels in workers: done.*\nlabels in frames: done/,
          ),
        ]),
      );
  });

  test.for([
    ['the + button', () => byId('zoom-in').click()],
    ['the − key', () => byId('tour').sendKeys('-')],
    ['a new address', () => page.evaluate(() => void (location.hash = '#4/0/0'))],
  ])('%s stops the tour', async ([, interrupt]) => {
    await byId('tour').click();
    await expect.poll(() => byId('tour').getText(), PATIENCE).toBe('Stop the tour');
    await interrupt();
    await expect.poll(() => byId('tour').getText(), PATIENCE).toBe('Take a tour');
  });

  test('a zoom that stops the tour takes effect', async () => {
    await page.evaluate(() => {
      for (const id of ['tour', 'zoom-in']) document.getElementById(id).click();
    });
    await expect.poll(() => byId('tour').getText(), PATIENCE).toBe('Take a tour');
    // The tour has pulled back for one frame by then.
    expect((await settledView()).zoom).toBeGreaterThan(ATLANTIC.zoom + 0.25);
  });

  test('the wheel zooms', async () => {
    await page.driver
      .actions()
      .scroll(0, 0, 0, 300, await byId('map'))
      .perform();
    await expect.poll(async () => (await settledView()).zoom, PATIENCE).toBeLessThan(ATLANTIC.zoom);
  });

  test('the keyboard pans and zooms', async () => {
    await byId('map').sendKeys(Key.ARROW_UP, '-');
    await expect.poll(async () => (await settledView()).zoom, PATIENCE).toBe(ATLANTIC.zoom - 1);
    expect((await settledView()).latitude).toBeGreaterThan(ATLANTIC.latitude);
  });
});
