/** Compiles the engine, and writes its glue and its inlined bytes. */

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../run.mjs';
import { WASM_TARGET } from '../setup/rust.mjs';
import { generate, generated } from './generated.mjs';
import { replaceOrThrow } from './replace.mjs';

export const wasmFile = join(generated, 'engine_bg.wasm');

export function buildWasm() {
  const target = ['--target', WASM_TARGET, '--target-dir', 'target', '--profile', 'npm'];
  run('cargo', ['build', '--package=framelane-bindings', ...target]);
  const compiled = join(root, 'target', WASM_TARGET, 'npm/framelane_bindings.wasm');
  run('wasm-bindgen', [compiled, '--target=web', '--out-name=engine', '--out-dir', generated]);
  renameInGlue(optimize());

  const bytes = readFileSync(wasmFile);
  const text = `export const WASM_TEXT: string = ${JSON.stringify(toText(bytes))};`;
  generate('wasm.ts', `${text}\nexport const WASM_LENGTH = ${bytes.length};`);
}

/** Returns the short names that the imports and exports now have. */
function optimize() {
  // Binaryen sorts functions by use. In order of name, like ones stay together and gzip better.
  const passes = [
    '-Os',
    '--reorder-functions-by-name',
    '--strip-producers',
    '--strip-target-features',
  ];
  const args = [wasmFile, ...passes, '--minify-imports-and-exports-and-modules', '-o', wasmFile];
  const renames = execFileSync('wasm-opt', args, { encoding: 'utf8' });
  // Binaryen prints them as lines of `old => new`.
  return new Map([...renames.matchAll(/(\S+) => (\S+)/g)].map(([, old, short]) => [old, short]));
}

/**
 * Gives the glue those names. The build fails unless it can account for every one.
 * @param {Map<string, string>} names
 */
function renameInGlue(names) {
  const unused = new Set(names.keys());
  const rename = (/** @type {string} */ name) => {
    const short = names.get(name);
    if (!short) throw new Error(`the glue names ${name}, which the wasm does not have`);
    unused.delete(name);
    // In quotes, or the bundler would take one that begins with an underscore for a member to rename.
    return `[${JSON.stringify(short)}]`;
  };
  const glue = readFileSync(join(generated, 'engine.js'), 'utf8');
  const renamed = replaceOrThrow(glue, /(?<=\bwasm)\.\w+|\b__wb\w+(?=: )/g, (match) =>
    rename(match.replace('.', '')),
  );
  const missed = [...unused].filter((name) => glue.includes(name));
  if (missed.length > 0) throw new Error(`could not rename in the glue: ${missed.join(', ')}`);
  // Binaryen puts every import in a module named `a`.
  generate(
    'engine.js',
    replaceOrThrow(renamed, '"./engine_bg.js"', () => 'a'),
  );
}

/**
 * The inverse of `fromText` in src/js/engine/inline.ts, which explains the encoding.
 * @param {Uint8Array} bytes
 */
function toText(bytes) {
  const spell = (/** @type {number} */ byte) =>
    ['', '$', '%'][Math.floor(byte / 86)] + String.fromCharCode(40 + (byte % 86));
  return Array.from(bytes, spell).join('');
}
