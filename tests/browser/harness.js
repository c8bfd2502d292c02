import { afterAll, afterEach, beforeAll, beforeEach, describe } from 'vitest';
import { launch } from '../../scripts/browsers/launch.ts';
import { serve } from '../../scripts/browsers/serve.ts';
import { root } from '../../scripts/run.mjs';
import { chosenEngines } from '../../scripts/setup/browsers.mjs';
import { extendPath } from '../../scripts/setup/path.mjs';

extendPath();

/**
 * Declares the tests of `define` once for each engine, or for those that BROWSERS names. Tests of
 * what one engine alone does name it as `only`.
 *
 * Each test starts on a fresh blank page with the built package as the global `framelane`, and
 * pages/probe.js as `probe`. `page` is the Page of scripts/browsers, plus `origin`, where the
 * checkout is served. Only `page.engine` may be read before the tests run.
 */
export function eachBrowser(define, { only, args, prefs, headers } = {}) {
  const engines = chosenEngines().filter((engine) => !only || engine === only);
  describe.each(engines)('%s', (engine) => {
    let server;
    let browser;

    beforeAll(async () => {
      server = await serve(root, { headers });
      browser = await launch(engine, { args, prefs });
    });
    beforeEach(() => browser.goto(`${server.url}/tests/browser/pages/blank.html`));
    afterEach(() => browser.show());
    afterAll(() => Promise.all([browser?.close(), server?.close()]));

    // Tests are declared before the browser exists, so they get a stand-in that forwards to it.
    define({
      engine,
      get origin() {
        return server.url;
      },
      get driver() {
        return browser.driver;
      },
      ...Object.fromEntries(
        ['goto', 'evaluate', 'screenshot', 'hide', 'show', 'cdp'].map((method) => [
          method,
          (...values) => browser[method](...values),
        ]),
      ),
    });
  });
}
