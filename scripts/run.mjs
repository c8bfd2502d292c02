/** Runs the project's tools. Imports only Node's own modules, so it works before `npm ci`. */

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** The checkout. */
export const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * Runs a command to its end, in the checkout and on this terminal, and throws if it fails.
 * @param {string} command
 * @param {string[]} [args]
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args = [], options = {}) {
  const line = [command, ...args].join(' ');
  console.error(`$ ${line}`);
  const { error, status, signal } = spawnSync(command, args, {
    cwd: root,
    stdio: 'inherit',
    ...options,
  });
  if (error) throw new Error(`could not run ${command}`, { cause: error });
  if (status !== 0) throw new Error(`${line} failed with ${signal ?? `status ${status}`}`);
}

/**
 * What a command prints, or undefined if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 */
export function outputOf(command, args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}
