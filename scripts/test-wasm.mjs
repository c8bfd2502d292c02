/** Runs the crate's wasm-bindgen tests in headless browsers. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root, run } from './run.mjs';
import { browserArguments } from './setup/browser-arguments.mjs';
import { chosenEngines } from './setup/browsers.mjs';
import { setUp } from './setup/index.mjs';

/** wasm-pack cannot drive WebKitGTK. */
const ENGINE_FLAGS = { chromium: ['--chrome'], firefox: ['--firefox'], webkit: [] };

setUp({ browsers: true });

// Generated, because Chromium's arguments depend on who runs it.
const capabilities = join(root, 'target', 'webdriver.json');
mkdirSync(dirname(capabilities), { recursive: true });
writeFileSync(
  capabilities,
  JSON.stringify({ 'goog:chromeOptions': { args: browserArguments.chromium } }),
);

const engines = chosenEngines().flatMap((engine) => ENGINE_FLAGS[engine]);
if (engines.length === 0) {
  console.error('Skipping the wasm tests: they need chromium or firefox in BROWSERS');
} else {
  run('wasm-pack', ['test', '--headless', ...engines, '--mode', 'no-install'], {
    env: { ...process.env, WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities },
  });
}
