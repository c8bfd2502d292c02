/** The steps from the Rust source to an optimised module and its glue. */

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../run.mjs';
import { WASM_TARGET } from '../setup/rust.mjs';
import { replaceOrThrow } from './replace.mjs';

/**
 * Returns the path of the module.
 * @param {string} directory Cargo's, from the root.
 * @param {string[]} flags
 */
export function compile(directory, ...flags) {
  const target = ['--target', WASM_TARGET, '--target-dir', directory, '--profile', 'npm'];
  run('cargo', ['build', '--package=framelane-bindings', ...target, ...flags]);
  return join(root, directory, WASM_TARGET, 'npm/framelane_bindings.wasm');
}

/**
 * Writes the final module to `directory`, and returns its glue.
 * @param {string} compiled
 * @param {string} directory
 * @param {string[]} passes Binaryen's, before it optimises.
 */
export function bind(compiled, directory, ...passes) {
  run('wasm-bindgen', [compiled, '--target=web', '--out-name=engine', '--out-dir', directory]);
  const names = optimize(moduleIn(directory), passes);
  return renameInGlue(readFileSync(join(directory, 'engine.js'), 'utf8'), names);
}

/** @param {string} directory */
export const moduleIn = (directory) => join(directory, 'engine_bg.wasm');

/**
 * Returns the short names that the imports and exports now have.
 * @param {string} file
 * @param {string[]} first
 */
function optimize(file, first) {
  // Binaryen sorts functions by use. In order of name, like ones stay together and gzip better.
  const passes = [
    '-Os',
    '--reorder-functions-by-name',
    '--strip-producers',
    '--strip-target-features',
  ];
  const args = [file, ...first, ...passes, '--minify-imports-and-exports-and-modules', '-o', file];
  /** @type {unknown} */
  const printed = JSON.parse(execFileSync('wasm-opt', args, { encoding: 'utf8' }));
  const { imports, exports } = /** @type {Record<string, string[][]>} */ (printed);
  return new Map([...imports, ...exports].map((row) => [row.at(-2), row.at(-1)]));
}

/**
 * Gives the glue those names. The build fails unless it can account for every one.
 * @param {string} glue
 * @param {Map<string | undefined, string | undefined>} names
 */
function renameInGlue(glue, names) {
  const unused = new Set(names.keys());
  const rename = (/** @type {string} */ name) => {
    const short = names.get(name);
    if (!short) throw new Error(`the glue names ${name}, which the wasm does not have`);
    unused.delete(name);
    // In quotes, or the bundler would take one that begins with an underscore for a member to rename.
    return `[${JSON.stringify(short)}]`;
  };
  const renamed = replaceOrThrow(glue, /(?<=\bwasm)\.\w+|\b__wb\w+(?=: )/g, (match) =>
    rename(match.replace('.', '')),
  );
  const missed = [...unused].filter((name) => glue.includes(String(name)));
  if (missed.length > 0) throw new Error(`could not rename in the glue: ${missed.join(', ')}`);
  // Binaryen puts every import in a module named `a`.
  return replaceOrThrow(renamed, '"./engine_bg.js"', () => 'a');
}
