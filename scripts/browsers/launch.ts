/** Starts a real browser for the tests and the benchmark. */

import getPort from 'get-port';
import { WebDriver } from 'selenium-webdriver';
import { Executor, HttpClient } from 'selenium-webdriver/http/index.js';
import { startDriver } from './driver-process.ts';
import { recipes, type Engine } from './engines.ts';
import { CDP_COMMAND, Page } from './page.ts';

export { ENGINES, type Engine } from './engines.ts';
export type { Page } from './page.ts';

/** Long enough for the slowest benchmark; the tests have their own, shorter limit. */
const SCRIPT_TIMEOUT = 600_000;

export interface LaunchOptions {
  /** More command-line arguments for the browser. */
  args?: string[];
  /** Firefox's preferences. */
  prefs?: Record<string, unknown>;
}

/** Opens a browser with a fresh profile. The caller must `close` the page. */
export async function launch(
  engine: Engine,
  { args = [], prefs = {} }: LaunchOptions = {},
): Promise<Page> {
  const port = await getPort();
  const url = `http://127.0.0.1:${port}`;
  const recipe = await recipes[engine](port, args, prefs);
  const stopDriver = await startDriver(recipe.driver, url);
  try {
    const executor = new Executor(new HttpClient(url));
    executor.defineCommand(CDP_COMMAND, 'POST', '/session/:sessionId/goog/cdp/execute');
    // Browsers speak HTTP/2 only over TLS, and a server on loopback signs its own certificate.
    const capabilities = { ...recipe.capabilities, acceptInsecureCerts: true };
    const driver = WebDriver.createSession(executor, capabilities);
    await driver.manage().setTimeouts({ script: SCRIPT_TIMEOUT });
    return new Page(engine, driver, stopDriver);
  } catch (error) {
    await stopDriver();
    throw error;
  }
}
