import { afterAll, beforeAll, vi } from 'vitest';
import { launch } from '../../scripts/browsers/launch.ts';
import { chosenEngines } from '../../scripts/setup/browsers.mjs';

/**
 * Gives the tests of the enclosing block a function that opens a URL, and resolves to the global
 * `outcome` that the page's own script sets.
 */
export function useBrowser(engine = chosenEngines()[0]) {
  let page;
  beforeAll(async () => {
    page = await launch(engine);
  });
  afterAll(() => page?.close());

  return async (url) => {
    await page.goto(url);
    const isSet = () => page.evaluate(() => 'outcome' in globalThis);
    await vi.waitUntil(isSet, { timeout: 30_000 });
    return page.evaluate(() => globalThis.outcome);
  };
}
