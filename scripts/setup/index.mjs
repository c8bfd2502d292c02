/** Makes a fresh clone ready to build. It runs before `npm ci`, so it imports no package. */

import { restartOn } from '../run.mjs';
import { chosenEngines, installBrowsers } from './browsers.mjs';
import { canRunTools, installNode, TOOLS_NODE } from './node.mjs';
import { installPackages } from './packages.mjs';
import { extendPath } from './path.mjs';
import { installRust, installTools, installWasmBindgen } from './rust.mjs';

/**
 * Installs whatever is missing and puts the tools on PATH. With nothing missing, it is quick.
 * On a Node that is too old for the tools, it restarts the script on a newer one: call it first.
 * @param {{ browsers?: boolean }} [needs]
 */
export function setUp({ browsers = false } = {}) {
  const engines = browsers ? chosenEngines() : [];
  if (!canRunTools()) restartOn(installNode(TOOLS_NODE));
  extendPath();
  // After PATH, because npm leaves out optional packages that do not support the Node it runs on.
  installPackages();
  // Browsers come first: if the user must install them, that is said before the long steps.
  installBrowsers(engines);
  installRust();
  installTools(['wasm-pack', 'wasm-opt']);
  if (engines.includes('firefox')) installTools(['geckodriver']);
  installWasmBindgen();
}
