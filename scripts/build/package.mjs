/** Bundles the entry points, and writes their declarations. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root, run } from '../run.mjs';
import { generate } from './generated.mjs';

/** @type {import('esbuild').BuildOptions} */
const common = {
  absWorkingDir: join(root, 'src/js'),
  bundle: true,
  format: 'esm',
  target: 'es2022',
  // Inlines the constants.
  minifySyntax: true,
};

/**
 * Gives short names to internal members and the engine's methods. They get an underscore, so that they cannot meet the
 * fields of an application's subclass.
 * @param {import('esbuild').BuildOptions} options
 */
async function bundle(options) {
  const mangling = { ...common, ...options, mangleProps: /^_[a-z]|[a-z]_[a-z]/ };
  const { mangleCache = {} } = await build({ ...mangling, write: false, mangleCache: {} });
  for (const [name, short] of Object.entries(mangleCache)) mangleCache[name] = `_${short}`;
  return build({ ...mangling, mangleCache });
}

export async function buildPackage() {
  const entryPoints = ['worker/function-worker.ts'];
  const worker = await bundle({ entryPoints, minify: true, write: false });
  const source = JSON.stringify(worker.outputFiles?.[0].text);
  generate('function-worker.ts', `export const FUNCTION_WORKER_SOURCE: string = ${source};`);

  const outdir = join(root, 'dist');
  await bundle({ entryPoints: { index: 'index.ts' }, outdir, inject: ['wasm/text-decoder.ts'] });
  await bundle({ entryPoints: { worker: 'worker/index.ts' }, outdir });
  for (const [name, external] of [
    ['post-task/index', '../index.js'],
    ['post-task/polyfill', './index.js'],
  ]) {
    if (!existsSync(join(root, `src/js/${name}.ts`))) continue;
    await bundle({ entryPoints: { [name]: `${name}.ts` }, outdir, external: [external] });
  }
  run('tsc', ['--project', 'src/js']);
}
