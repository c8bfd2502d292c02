/** Installs the Node that the tools need, and the oldest one that the package supports. */

import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../run.mjs';
import { nodeDirectory } from './path.mjs';

/** Node 26 needs libatomic, which small Linux images lack. */
export const TOOLS_NODE = '24.18.1';

/** The least that `engines` in package.json allows. */
export const OLDEST_NODE = '20.19.0';

/** Whether every development dependency supports the running Node. */
export function canRunTools() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  return (major === 22 && minor >= 13) || major === 24 || major >= 26;
}

/**
 * Puts that version in the cache if it is missing, and returns the path of its executable.
 * It comes from npm, the one installer that every user has.
 * @param {string} version
 */
export function installNode(version) {
  const directory = nodeDirectory(version);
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
  } catch (cause) {
    throw new Error(`could not install Node ${version}; install it, and run this command on it`, {
      cause,
    });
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
