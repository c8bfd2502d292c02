/** Where the tools are. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { root } from '../run.mjs';

/** What set-up installs is kept outside the checkout, for every clone to share. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'framelane');
export const condaPrefix = join(cache, 'conda');

const searchPath = () => (process.env.PATH ?? '').split(delimiter);

/** Puts the project's tools on PATH, for this process and its children. */
export function extendPath() {
  const tools = [join(root, 'node_modules', '.bin'), join(cache, 'bin'), join(condaPrefix, 'bin')];
  process.env.PATH = [...new Set([...tools, ...searchPath()])].join(delimiter);
}

/**
 * The full path of the first of these commands that is on PATH.
 * @param {string[]} commands
 */
export function findCommand(...commands) {
  return commands
    .flatMap((command) => searchPath().map((directory) => join(directory, command)))
    .find((path) => existsSync(path));
}
