/** Turns an entry point into one file of JavaScript. */

import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from '../run.mjs';

const sources = join(root, 'src/js');

/** @type {import('esbuild').BuildOptions} */
const common = {
  absWorkingDir: sources,
  bundle: true,
  format: 'esm',
  target: 'es2022',
  // Inlines the constants.
  minifySyntax: true,
  mangleProps: /^_[a-z]/,
  inject: ['engine/text-decoder.ts'],
};

/**
 * Puts `file` in the place of the engine's modules that `filter` matches.
 * @param {RegExp} filter
 * @param {string} file
 * @returns {import('esbuild').Plugin}
 */
export function substitute(filter, file) {
  const path = join(sources, 'engine', file);
  return {
    name: 'substitute',
    setup: (bundler) => bundler.onResolve({ filter }, () => ({ path })),
  };
}

/**
 * Internal members get short names. These start with an underscore, so that they cannot meet
 * the fields of an application's subclass.
 * @param {string} source
 * @param {import('esbuild').BuildOptions} options
 */
export async function bundle(source, options) {
  const settings = { ...common, ...options, entryPoints: [`${source}.ts`] };
  const { mangleCache = {} } = await build({ ...settings, write: false, mangleCache: {} });
  for (const [name, short] of Object.entries(mangleCache)) mangleCache[name] = `_${short}`;
  const { outputFiles } = await build({ ...settings, write: false, mangleCache });
  return outputFiles[0].text;
}
