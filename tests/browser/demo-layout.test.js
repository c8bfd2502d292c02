import { By, Key } from 'selenium-webdriver';
import { beforeEach, expect, test } from 'vitest';
import { vectorTiles } from '../../www/tiles/plugin.ts';
import { eachBrowser } from './harness.js';
import { builtSite } from './site.js';

const PATIENCE = { timeout: 20_000 };
const PATHS = { Map: '/', Pools: '/pools/', Tiles: '/tiles/' };
/** What each page shows once its script has added all of its controls. */
const STARTED = { Map: '#map canvas', Pools: '.card', Tiles: '#regions button' };

// The Map goes without its data, which is slow to build. It shows its longest message instead.
const site = builtSite(['.', 'pools', 'tiles'], [vectorTiles()]);

eachBrowser((page) => {
  const has = (selector) =>
    page.evaluate((selector) => !!frames[0].document.querySelector(selector), selector);

  /** Desktop windows do not get as narrow as a phone, but a frame does. */
  async function openInFrame(name, width, height = 568) {
    await page.goto(`${site.url}/blank`);
    await page.evaluate(
      (src, width, height) => {
        const frame = Object.assign(document.createElement('iframe'), { src, width, height });
        document.body.replaceChildren(frame);
      },
      PATHS[name],
      width,
      height,
    );
    await expect.poll(() => has(STARTED[name]), PATIENCE).toBe(true);
    await page.evaluate(async () => void (await frames[0].document.fonts.ready));
  }

  beforeEach(() => page.driver.manage().window().setRect({ width: 1100, height: 800 }));

  test.for(Object.keys(PATHS).flatMap((name) => [320, 360].map((width) => [name, width])))(
    '%s at %i px has 44 px targets, and nothing overlaps or overflows',
    async ([name, width]) => {
      await openInFrame(name, width);
      const faults = await page.evaluate(() => {
        const all = (selector) => [...frames[0].document.querySelectorAll(selector)];
        const label = (element) => element.id || element.textContent.trim().slice(0, 30);
        const box = (element) => element.getBoundingClientRect();
        const overlap = (a, b) =>
          Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
          Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;

        const targets = all('button, select, [type=range], .switch, site-header a');
        const parts = [...targets, ...all('#message, .attribution, .reading')];
        return {
          small: targets.filter((t) => Math.min(box(t).width, box(t).height) < 43.5).map(label),
          overlapping: parts.flatMap((a, index) =>
            parts
              .slice(index + 1)
              .filter((b) => overlap(box(a), box(b)))
              .map((b) => `${label(a)} and ${label(b)}`),
          ),
          overflowing: all('html, .toolbar, .card, .instrument, h2, .field > span')
            .filter((element) => element.scrollWidth > element.clientWidth)
            .map(label),
        };
      });
      expect(faults).toEqual({ small: [], overlapping: [], overflowing: [] });
    },
  );

  test.for([320, 1000])('at %i px, "Run again" is in reach from the last card', async (width) => {
    await openInFrame('Pools', width);
    const reached = await page.evaluate(() => {
      const { document } = frames[0];
      document.querySelector('#retries .card:last-child').scrollIntoView();
      const { x, y, width, height } = document.getElementById('again').getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2)?.id;
    });
    expect(reached).toBe('again');
  });

  test('the instruments of Tiles stay on screen beside a longer listing', async () => {
    await openInFrame('Tiles', 1280, 800);
    const bottom = await page.evaluate(
      () => frames[0].document.querySelector('.instruments').getBoundingClientRect().bottom,
    );
    expect(bottom).toBeLessThan(800);
  });

  test.for(['Map', 'Tiles'])('Tab shows a ring around the map of %s', async (name) => {
    await page.goto(site.url + PATHS[name]);
    await expect.poll(() => page.driver.findElements(By.css(STARTED[name]))).not.toEqual([]);
    // Whatever the map draws must not cover the ring.
    await page.evaluate(() => {
      const cover = document.getElementById('map').appendChild(document.createElement('div'));
      cover.style.cssText = 'position: absolute; inset: 0; background: black';
    });

    /** The colour on screen, just inside the middle of the map's left edge. */
    const edge = async () =>
      page.evaluate(
        async (png) => {
          const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
          await image.decode();
          const { x, y, height } = document.getElementById('map').getBoundingClientRect();
          const context = document.createElement('canvas').getContext('2d');
          context.drawImage(image, -Math.round(x) - 1, -Math.round(y + height / 2));
          return [...context.getImageData(0, 0, 1, 1).data].slice(0, 3);
        },
        await page.driver.takeScreenshot(),
      );

    const RING = [0x5e, 0xe0, 0xb5];
    expect(await edge()).not.toEqual(RING);
    await page.driver.findElement(By.css('nav a:last-child')).sendKeys(Key.TAB);
    await expect.poll(edge, PATIENCE).toEqual(RING);
  });
});
