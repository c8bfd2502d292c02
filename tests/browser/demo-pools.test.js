import { By, Key } from 'selenium-webdriver';
import { beforeEach, expect, test } from 'vitest';
import { chance, REQUESTS } from '../../www/pools/workload.ts';
import { eachBrowser } from './harness.js';
import { builtSite, inspectorTexts } from './site.js';

const PATIENCE = { timeout: 30_000 };

const site = builtSite(['pools']);

eachBrowser((page) => {
  const byId = (id) => page.driver.findElement(By.id(id));

  /** Scrolls to a card, which starts it, and returns what it shows now. */
  const look = (title) =>
    page.evaluate((title) => {
      const card = [...document.querySelectorAll('.card')].find(
        (card) => card.querySelector('h3').textContent === title,
      );
      const canvas = card.querySelector('canvas');
      canvas.scrollIntoView({ block: 'center' });
      const texts = [...card.querySelectorAll('[data-text]')];
      return {
        ...Object.fromEntries(
          texts.map((text) => [text.dataset.text, parseFloat(text.textContent) || 0]),
        ),
        finished: card.ariaBusy === 'false',
        code: card.querySelector('code').textContent,
      };
    }, title);

  async function result(title) {
    await expect.poll(async () => (await look(title)).finished, PATIENCE).toBe(true);
    return look(title);
  }

  beforeEach(async () => {
    await page.driver.manage().window().setRect({ width: 1280, height: 900 });
    await page.goto(`${site.url}/pools/`);
  });

  test('each way of pacing puts its own load on the server', async () => {
    await byId('failure-rate').sendKeys(Key.HOME);
    expect(await result('Sequential')).toMatchObject({ peak: 1, served: 40, calls: 40 });
    expect(await result('All at once')).toMatchObject({ peak: 40, served: 12, calls: 40 });
    for (const title of ['Sliding window', 'Chunks', 'Priority', 'Rate limit'])
      expect(await result(title), title).toMatchObject({ peak: 6, served: 40, calls: 40 });
  });

  test('priority answers the urgent requests before the rest', async () => {
    await byId('failure-rate').sendKeys(Key.HOME);
    await byId('concurrency').sendKeys(Key.HOME);
    await expect.poll(async () => (await look('Priority'))['urgent-served'], PATIENCE).toBe(5);
    // The last request is urgent, so in plain order all 40 would have been sent by now.
    expect((await look('Priority')).calls).toBeLessThan(40);
  });

  test('the rate limit spreads 40 starts over five windows', async () => {
    expect((await result('Rate limit')).time).toBeGreaterThanOrEqual(2);
  });

  test('every jitter retries refused calls until all are served, and shows its code', async () => {
    await byId('failure-rate').sendKeys(Key.HOME);
    const jitters = { No: 'none', Full: 'full', Equal: 'equal', Decorrelated: 'decorrelated' };
    for (const [name, jitter] of Object.entries(jitters)) {
      const { served, calls, code } = await result(`${name} jitter`);
      expect(served, name).toBe(40);
      expect(calls, name).toBeGreaterThanOrEqual(40 + 28);
      expect(code).toContain(`jitter: '${jitter}'`);
    }
  });

  test('concurrency above the capacity overloads the server', async () => {
    await byId('failure-rate').sendKeys(Key.HOME);
    await byId('concurrency').sendKeys(Key.END);
    const { peak, served } = await result('Sliding window');
    expect(peak).toBe(16);
    expect(served).toBeLessThan(40);
  });

  test('a higher failure rate loses more requests', async () => {
    const before = await result('Sliding window');
    await byId('failure-rate').sendKeys(Key.END);
    expect((await result('Sliding window')).served).toBeLessThan(before.served);
  });

  test('an urgent request that fails is not counted as served', async () => {
    await byId('failure-rate').sendKeys(Key.END);
    const served = REQUESTS.filter(({ id, urgent }) => urgent && chance(id, 1) >= 0.5).length;
    expect(served).toBeLessThan(5);
    expect((await result('Priority'))['urgent-served']).toBe(served);
  });

  test('the caption of decorrelated jitter gives its bound, and promises no growth', async () => {
    const caption = page.driver.findElement(By.css('#retries .card:last-child header p'));
    expect(await caption.getAttribute('textContent')).toMatch(/up to 3× the last/);
  });

  test('running again starts over, meets the same failures and reports no error', async () => {
    const { served } = await result('Sliding window');
    const restarted = await page.evaluate(() => {
      window.errors = [];
      for (const type of ['error', 'unhandledrejection'])
        addEventListener(type, () => window.errors.push(type));
      document.getElementById('again').click();
      return document.querySelectorAll('.card[aria-busy=true]').length;
    });
    expect(restarted).toBe(10);
    expect(await result('Sliding window')).toMatchObject({ served, calls: 40 });
    expect(await page.evaluate(() => window.errors)).toEqual([]);
  });

  test('the inspector shows what the requests of the chosen strategy wait for', async () => {
    await page.evaluate(() => {
      const choice = document.getElementById('strategy');
      choice.value = 'Sequential';
      choice.dispatchEvent(new Event('change'));
      document.getElementById('inspector').scrollIntoView();
    });
    await expect
      .poll(() => inspectorTexts(page, '.rows [role=img]'), PATIENCE)
      .toContainEqual(expect.stringMatching(/^request \d+ in Sequential: waits for slot/));
  });

  test('a timeline paints its calls', async () => {
    await result('Sliding window');
    const greenPixels = await page.evaluate(() => {
      const canvas = document.querySelector('canvas[aria-label^="Sliding window"]');
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffb5e05e).length;
    });
    expect(greenPixels).toBeGreaterThan(500);
  });
});
