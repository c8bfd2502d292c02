/** Assembles dist/. */

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../run.mjs';
import { bundle, substitute } from './bundle.mjs';
import { bundleDeclarations, emitDeclarations } from './declarations.mjs';
import { entries } from './entries.mjs';
import { generate } from './generated.mjs';
import { wasmFile } from './wasm.mjs';

const dist = join(root, 'dist');

/**
 * The entries that are `framelane` with its engine got another way.
 * @type {Record<string, import('esbuild').Plugin | undefined>}
 */
const OTHER_ENGINES = {
  slim: substitute(/^\.\/inline\.js$/, 'separate.ts'),
  'no-wasm': substitute(/^\.\/inline\.js$|\/generated\/engine\.js$/, 'generated/translated.js'),
};

export async function buildPackage() {
  const worker = JSON.stringify(await bundle('workers/thread/function-worker', { minify: true }));
  generate('function-worker.ts', `export const FUNCTION_WORKER_SOURCE: string = ${worker};`);
  emitDeclarations();

  /** @type {Record<string, string | Uint8Array>} */
  const files = {
    'framelane.wasm': readFileSync(wasmFile),
    // The same tree again, for loaders that cannot require an ES module, such as Jest's.
    'cjs/package.json': '{ "type": "commonjs" }\n',
  };
  for (const { source, output, external = [] } of entries) {
    const engine = OTHER_ENGINES[source];
    const options = { external, plugins: engine ? [engine] : [] };
    files[`${output}.js`] = await bundle(source, options);
    files[`cjs/${output}.js`] = await bundle(source, { ...options, ...commonJs });
    const declarations = await bundleDeclarations(source, engine ? ['./index.js'] : external);
    files[`${output}.d.ts`] = files[`cjs/${output}.d.ts`] = declarations;
  }
  replaceDist(files);
}

/** @type {import('esbuild').BuildOptions} */
const commonJs = {
  format: 'cjs',
  // Lists the exports where Node's static analysis finds them.
  platform: 'node',
  // Only the glue's own loader reads it, and that is never bundled.
  logOverride: { 'empty-import-meta': 'silent' },
};

/**
 * Writes in place and then prunes, so that a server that watches dist/ never finds it empty.
 * @param {Record<string, string | Uint8Array>} files
 */
function replaceDist(files) {
  const wanted = new Set();
  for (const [name, contents] of Object.entries(files)) {
    const path = join(dist, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
    for (let kept = path; kept !== dist; kept = dirname(kept)) wanted.add(kept);
  }
  for (const name of readdirSync(dist, { recursive: true, encoding: 'utf8' })) {
    const path = join(dist, name);
    if (!wanted.has(path)) rmSync(path, { recursive: true, force: true });
  }
}
