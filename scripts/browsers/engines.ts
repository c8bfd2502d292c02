/** How each browser engine's driver is started, and what it is asked for. */

import getPort from 'get-port';
import { browserArguments } from '../setup/browser-arguments.mjs';
import { findBrowser } from '../setup/browsers.mjs';

export const ENGINES = ['chromium', 'firefox', 'webkit'] as const;
export type Engine = (typeof ENGINES)[number];

export interface Recipe {
  /** The command line of a driver that listens on loopback. */
  driver: [command: string, ...args: string[]];
  capabilities: Record<string, unknown>;
}

type Prepare = (port: number, args: string[], prefs: object) => Promise<Recipe> | Recipe;

export const recipes: Record<Engine, Prepare> = {
  chromium: (port, args) => ({
    driver: ['chromedriver', `--port=${port}`],
    capabilities: {
      browserName: 'chrome',
      'goog:chromeOptions': {
        binary: findBrowser('chromium'),
        args: [...browserArguments.chromium, ...args],
        // The driver's defaults would spare a hidden page the throttling that users' pages get.
        excludeSwitches: [
          'disable-background-timer-throttling',
          'disable-backgrounding-occluded-windows',
        ],
      },
    },
  }),

  firefox: async (port, args, prefs) => ({
    driver: [
      'geckodriver',
      '--host=127.0.0.1',
      `--port=${port}`,
      `--websocket-port=${await getPort()}`,
    ],
    capabilities: {
      browserName: 'firefox',
      'moz:firefoxOptions': {
        binary: findBrowser('firefox'),
        args: [...browserArguments.firefox, ...args],
        prefs,
      },
    },
  }),

  // WebKitGTK has no headless mode, so it gets a virtual display.
  webkit: (port, args) => ({
    driver: ['xvfb-run', '-a', 'WebKitWebDriver', '--host=127.0.0.1', `--port=${port}`],
    capabilities: {
      browserName: 'MiniBrowser',
      'webkitgtk:browserOptions': {
        binary: findBrowser('webkit'),
        args: ['--automation', ...args],
      },
    },
  }),
};
