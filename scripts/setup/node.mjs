/** Installs a Node to test the packed package on. */

import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../run.mjs';
import { cache } from './path.mjs';

/** The least that `engines` in package.json allows. */
export const OLDEST_NODE = '26.0.0';

/**
 * Puts that version in the cache if it is missing, and returns the path of its executable.
 * It comes from npm, the one installer that every user has.
 * @param {string} version
 */
export function installNode(version) {
  if (version === process.versions.node) return process.execPath;
  const directory = join(cache, 'node', `v${version}`);
  const executable = join(directory, 'node');
  if (existsSync(executable)) return executable;

  mkdirSync(directory, { recursive: true });
  // Moved into place when whole, so that an interrupted download is not taken for a Node.
  const download = mkdtempSync(join(directory, 'download-'));
  const name = binaryPackage();
  // An npm that started this script passes its own settings on.
  const options = ['--global=false', '--dry-run=false', '--ignore-scripts', '--no-audit'];
  try {
    run('npm', ['install', '--prefix', download, ...options, `${name}@${version}`], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    renameSync(join(download, 'node_modules', name, 'bin/node'), executable);
  } finally {
    rmSync(download, { recursive: true, force: true });
  }
  return executable;
}

/** What the `node` package would fetch from its install script, which npm may refuse to run. */
function binaryPackage() {
  const target = `${process.platform}-${process.arch}`;
  return target === 'darwin-arm64' ? `node-bin-${target}` : `node-${target}`;
}
