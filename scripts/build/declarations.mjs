/** Turns an entry point into one file of declarations, which holds only what users can reach. */

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { root, run } from '../run.mjs';
import { replaceOrThrow } from './replace.mjs';

const emitted = join(root, 'target/declarations');

/** Checks the source's types, and writes the declarations of each module. */
export function emitDeclarations() {
  rmSync(emitted, { recursive: true, force: true });
  run('tsc', ['--project', 'src/js', '--outDir', emitted]);
}

/**
 * @param {string} source
 * @param {string[]} external
 */
export async function bundleDeclarations(source, external) {
  const input = join(emitted, `${source}.d.ts`);
  const bundler = await rollup({
    input,
    external,
    makeAbsoluteExternalsRelative: false,
    plugins: [dts()],
    // The polyfill exports nothing.
    onwarn(warning, warn) {
      if (warning.code !== 'EMPTY_BUNDLE') warn(warning);
    },
    treeshake: { moduleSideEffects: false },
  });
  const { output } = await bundler.generate({});
  const code = keepTypeOnly(output[0].code, readFileSync(input, 'utf8'));
  // Queues have a `Symbol.dispose`, whatever the `lib` of the user's project.
  return `/// <reference lib="esnext.disposable" />\n${code}`;
}

/**
 * The bundler exports every class as a value, even one that the entry point exports only as a type.
 * Importing that would compile, and then fail when it runs.
 * @param {string} bundled
 * @param {string} entry
 */
function keepTypeOnly(bundled, entry) {
  const types = new Set(entry.match(/(?<=export type \{[^}]*)\w+|(?<=[{,] type )\w+/g));
  if (types.size === 0) return bundled;
  return replaceOrThrow(bundled, /(?<=^export \{)[^}]*/gm, (names) =>
    names.replace(/\w+/g, (name) => (types.has(name) ? `type ${name}` : name)),
  );
}
