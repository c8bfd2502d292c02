import { expect, test } from 'vitest';
import { vectorTiles } from '../../www/tiles/plugin.ts';
import { eachBrowser } from './harness.js';
import { builtSite } from './site.js';

const PATIENCE = { timeout: 30_000 };

const site = builtSite(['pools', 'tiles'], [vectorTiles()]);

eachBrowser((page) => {
  test.for([
    ['pools', '.card[aria-busy=false]'],
    ['tiles', '.tile[data-stage=done]'],
  ])('the %s page starts though its font never arrives', async ([folder, finished]) => {
    const stall = site.stall(/\.woff2/);
    // `goto` would wait for a load event, which the font may hold up. A frame does not.
    await page.goto(`${site.url}/blank`);
    await page.evaluate((src) => {
      const frame = Object.assign(document.createElement('iframe'), {
        src,
        width: 900,
        height: 700,
      });
      document.body.append(frame);
    }, `/${folder}/`);
    const started = () =>
      page.evaluate((selector) => {
        const { document } = frames[0];
        // A card runs only once it is in view.
        document.querySelector('.card canvas')?.scrollIntoView();
        return !!document.querySelector(selector);
      }, finished);
    await expect.poll(started, PATIENCE).toBe(true);
    expect(stall.requests).toBeGreaterThan(0);
  });
});
