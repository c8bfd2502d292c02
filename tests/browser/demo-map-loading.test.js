import { By, Key } from 'selenium-webdriver';
import { beforeEach, expect, test, vi } from 'vitest';
import { atlas } from '../../www/atlas/plugin.ts';
import { eachBrowser } from './harness.js';
import { builtSite, inspectorTexts } from './site.js';

const PATIENCE = { timeout: 60_000 };
// Less than the 30 s for which a pool gives up on workers that fail to start.
const SOON = { timeout: 25_000 };
vi.setConfig({ testTimeout: 2 * PATIENCE.timeout });

const DATA = /land\.bin/;
const HINT = /Drag, scroll or pinch/;

const site = builtSite(['.'], [atlas()]);

eachBrowser((page) => {
  const byId = (id) => page.driver.findElement(By.id(id));
  const message = () => byId('message').getText();
  /** Open sea, which is quick to draw. */
  const open = () => page.goto(`${site.url}/#6/-40/-120`);

  async function expectDrawn() {
    await expect.poll(message, SOON).toMatch(HINT);
    await expect.poll(() => byId('map').getAttribute('aria-busy'), PATIENCE).toBe('false');
    expect(await page.driver.findElements(By.css('#map canvas[width]'))).toHaveLength(4);
  }

  beforeEach(() => page.driver.manage().window().setRect({ width: 900, height: 700 }));

  // First, because Firefox keeps a font that has once loaded, whatever the server says.
  test('labels are drawn without their font, and again when it arrives', async () => {
    const labels = () =>
      page.evaluate(() => document.querySelector('#map > :last-child').toDataURL());
    const idle = () =>
      expect.poll(() => byId('map').getAttribute('aria-busy'), PATIENCE).toBe('false');
    const outage = site.fail(/\.woff2/);
    await page.goto(`${site.url}/#6/64/-20`);
    await idle();
    const fallback = await labels();
    outage.end();
    await expectDrawn();
    expect((await labels()) === fallback).toBe(false);
  });

  test.for([
    ['data', DATA],
    ["worker's script", /worker/],
    ['font', /\.woff2/],
  ])('while the %s fails the map says so, and then it recovers', async ([, pattern]) => {
    const outage = site.fail(pattern);
    await open();
    await expect.poll(message, SOON).toMatch(/Trying again/);
    outage.end();
    await expectDrawn();
  });

  test('a request for data that never answers is tried again', async () => {
    const stall = site.stall(DATA);
    await open();
    await expect.poll(message, SOON).toMatch(/Trying again/);
    stall.end();
    await expectDrawn();
  });

  test('the data for Unscheduled is tried again too', async () => {
    await open();
    await expectDrawn();
    const outage = site.fail(DATA);
    await byId('unscheduled').click();
    await byId('zoom-in').click();
    await expect.poll(message, SOON).toMatch(/Trying again/);
    outage.end();
    await expectDrawn();
  });

  test('the slider and the switch are in force while the data loads', async () => {
    site.stall(DATA);
    await open();
    await byId('budget').sendKeys(Key.END);
    expect(await byId('budget-reading').getText()).toBe('16 ms');

    const queues = () => inspectorTexts(page, '.queues li');
    await expect.poll(queues, SOON).toContainEqual(expect.stringMatching(/^workers.*waiting/));
    await expect
      .poll(() => inspectorTexts(page, '.used'), SOON)
      .toEqual([expect.stringContaining('budget 16 ms')]);

    await byId('unscheduled').click();
    expect(await byId('budget').isEnabled()).toBe(false);
    await expect
      .poll(async () => Number(await byId('cancelled').getText()), SOON)
      .toBeGreaterThan(0);
  });

  test('the address follows a move within frames, though nothing can be drawn yet', async () => {
    site.stall(DATA);
    await open();
    await expect.poll(() => page.evaluate(() => location.hash), SOON).toMatch(/^#6\.00\//);
    const hash = await page.evaluate(async () => {
      const map = document.getElementById('map');
      map.dispatchEvent(new KeyboardEvent('keydown', { key: '+', bubbles: true }));
      // The zoom glides for 220 ms.
      await new Promise((resolve) => setTimeout(resolve, 250));
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      return location.hash;
    });
    expect(hash).toMatch(/^#7\.00\//);
  });
});
