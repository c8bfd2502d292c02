/** Keeps node_modules in step with the lock file. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../run.mjs';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

export function installPackages() {
  if (!matchesLock()) run('npm', ['ci', '--include=dev']);
}

/** Goes by npm's own record of what it installed, so an install by hand counts too. */
function matchesLock() {
  const record = join(root, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  const locked = packagesIn(join(root, 'package-lock.json'));
  // The empty path is the project itself. Most optional packages are for other platforms.
  const required = Object.keys(locked).filter((path) => path && !locked[path].optional);
  return [...required, ...Object.keys(installed)].every(
    (path) => installed[path]?.version === locked[path]?.version,
  );
}

/** @param {string} lockFile */
function packagesIn(lockFile) {
  /** @type {unknown} */
  const lock = JSON.parse(readFileSync(lockFile, 'utf8'));
  return /** @type {{ packages: Packages }} */ (lock).packages;
}
