/** Finds or installs the three browser engines and their drivers. */

import { existsSync } from 'node:fs';
import { machine } from 'node:os';
import { run } from '../run.mjs';
import { isRoot } from './browser-arguments.mjs';
import { findCommand } from './path.mjs';

/** WebKitGTK's browser is not on PATH, and each distribution has its own place for it. */
const MINI_BROWSERS = [`/usr/lib/${machine()}-linux-gnu`, '/usr/libexec', '/usr/lib'].map(
  (directory) => `${directory}/webkit2gtk-4.1/MiniBrowser`,
);

/** Each engine's browser, and the other commands that it needs with their Debian packages. */
const ENGINES = {
  chromium: {
    find: () => findCommand('chromium', 'chromium-browser', 'google-chrome'),
    debian: 'chromium',
    commands: { chromedriver: 'chromium-driver' },
  },
  firefox: {
    find: () => findCommand('firefox', 'firefox-esr'),
    debian: 'firefox-esr',
    // Debian has no geckodriver; it comes with the Rust tools.
    commands: {},
  },
  webkit: {
    find: () => MINI_BROWSERS.find((path) => existsSync(path)),
    debian: 'webkit2gtk-driver',
    commands: { WebKitWebDriver: 'webkit2gtk-driver', 'xvfb-run': 'xvfb', xauth: 'xauth' },
  },
};

/** @typedef {keyof typeof ENGINES} Engine */

/**
 * The engines to use: all three, or those that BROWSERS lists, as in `BROWSERS=chromium,firefox`.
 * @returns {Engine[]}
 */
export function chosenEngines() {
  const known = Object.keys(ENGINES);
  const chosen = process.env.BROWSERS ? process.env.BROWSERS.split(',') : known;
  const unknown = chosen.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new RangeError(
      `unknown browser "${unknown}" in BROWSERS; choose from ${known.join(', ')}`,
    );
  }
  return /** @type {Engine[]} */ (chosen);
}

/**
 * The path of an engine's browser. Undefined leaves the search to its driver.
 * @param {Engine} engine
 */
export function findBrowser(engine) {
  return ENGINES[engine].find();
}

/** @param {Engine[]} engines */
export function installBrowsers(engines) {
  const packages = [...new Set(engines.flatMap(missingPackages))];
  if (packages.length === 0) return;
  if (!isRoot || !findCommand('apt-get')) {
    throw new Error(
      'browsers or drivers are missing. Install these Debian packages, or their equivalents:\n' +
        `  sudo apt-get install ${packages.join(' ')}\n` +
        'To test with fewer browsers, name them, as in BROWSERS=chromium,firefox',
    );
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-qq', ...packages], { env, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** @param {Engine} engine */
function missingPackages(engine) {
  const { find, debian, commands } = ENGINES[engine];
  const missing = Object.entries(commands).filter(([command]) => !findCommand(command));
  return [...(find() ? [] : [debian]), ...missing.map(([, name]) => name)];
}
