/** Makes a fresh clone ready to build. It runs before `npm ci`, so it imports no package. */

import { chosenEngines, installBrowsers } from './browsers.mjs';
import { installPackages } from './packages.mjs';
import { extendPath } from './path.mjs';
import { installRust, installTools, installWasmBindgen } from './rust.mjs';

/**
 * Installs whatever is missing and puts the tools on PATH. With nothing missing, it is quick.
 * @param {{ browsers?: boolean }} [needs]
 */
export function setUp({ browsers = false } = {}) {
  const engines = browsers ? chosenEngines() : [];
  extendPath();
  installPackages();
  // Browsers come first: if the user must install them, that is said before the long steps.
  installBrowsers(engines);
  installRust();
  installTools(['wasm-pack']);
  if (engines.includes('firefox')) installTools(['geckodriver']);
  installWasmBindgen();
}
