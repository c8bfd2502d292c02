/** One browser window, driven through WebDriver. */

import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { IRectangle, WebDriver } from 'selenium-webdriver';
import { Command } from 'selenium-webdriver/lib/command.js';
import type { Engine } from './engines.ts';

export const CDP_COMMAND = 'executeCdpCommand';

const VISIBILITY_TIMEOUT = 10_000;

type Reply<T> = { value: T } | { failure: { message: string; stack: string } };

export class Page {
  readonly engine: Engine;
  readonly driver: WebDriver;
  readonly #stopDriver: () => Promise<void>;
  #rectangleBeforeHiding: IRectangle | undefined;

  constructor(engine: Engine, driver: WebDriver, stopDriver: () => Promise<void>) {
    this.engine = engine;
    this.driver = driver;
    this.#stopDriver = stopDriver;
  }

  /** Resolves once the page has loaded. */
  goto(url: string): Promise<void> {
    return this.driver.get(url);
  }

  /**
   * Runs `action` in the page and awaits it. It travels as source text, so it sees only its
   * arguments and the page's globals. Arguments and result must be JSON.
   */
  async evaluate<Args extends unknown[], T>(
    action: (...args: Args) => T,
    ...args: Args
  ): Promise<Awaited<T>> {
    const reply = await this.driver.executeAsyncScript<Reply<Awaited<T>>>(
      `const [args, reply] = arguments;
      (async () => (${action.toString()})(...args))().then(
        (value) => reply({ value }),
        (error) => reply({ failure: { message: String(error), stack: error?.stack ?? '' } }),
      );`,
      args,
    );
    if (!('failure' in reply)) return reply.value;
    const error = new Error(reply.failure.message);
    error.stack = `${error.stack}\nIn ${this.engine}:\n${reply.failure.stack}`;
    throw error;
  }

  /** Saves the viewport as a PNG file. */
  async screenshot(path: string): Promise<void> {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, await this.driver.takeScreenshot(), 'base64');
  }

  /** Minimises the window, so that the browser withholds frames and throttles timers. */
  async hide(): Promise<void> {
    const window = this.driver.manage().window();
    this.#rectangleBeforeHiding ??= await window.getRect();
    await window.minimize();
    await this.#becomes('hidden');
  }

  /** Undoes `hide`. Does nothing to a page that is not hidden. */
  async show(): Promise<void> {
    if (!this.#rectangleBeforeHiding) return;
    await this.driver.manage().window().setRect(this.#rectangleBeforeHiding);
    this.#rectangleBeforeHiding = undefined;
    await this.#becomes('visible');
  }

  /** Sends a Chrome DevTools Protocol command. */
  async cdp<T = unknown>(method: string, params: object = {}): Promise<T> {
    if (this.engine !== 'chromium') throw new Error(`cdp needs chromium, not ${this.engine}`);
    const command = new Command(CDP_COMMAND).setParameters({ cmd: method, params });
    return (await this.driver.execute(command)) as T;
  }

  /** Ends the browser and its driver. */
  async close(): Promise<void> {
    try {
      await this.driver.quit();
    } finally {
      await this.#stopDriver();
    }
  }

  async #becomes(state: DocumentVisibilityState): Promise<void> {
    await this.driver.wait(
      async () => (await this.evaluate(() => document.visibilityState)) === state,
      VISIBILITY_TIMEOUT,
      `the page did not become ${state} in ${this.engine}`,
    );
  }
}
