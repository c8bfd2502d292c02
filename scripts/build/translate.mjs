/** Compiles the engine to JavaScript, for `framelane/no-wasm`. */

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root, run } from '../run.mjs';
import { bind, compile, moduleIn } from './compile.mjs';
import { generate } from './generated.mjs';
import { replaceOrThrow } from './replace.mjs';

const DIRECTORY = 'target/mvp';

/**
 * `wasm2js` knows only the first version of WebAssembly. Link-time optimisation would spread the features
 * of Rust's prebuilt `core` to all code, and Binaryen lowers one of them wrongly: `Infinity as u32` becomes 0.
 */
const FIRST_VERSION = ['build.rustflags = ["-Ctarget-cpu=mvp"]', 'profile.npm.lto = false'];

/** For what is left of `core`. Any other feature fails the build. */
const LOWERINGS = [
  ...['--mvp-features', '--enable-mutable-globals', '--enable-bulk-memory', '--enable-sign-ext'],
  ...['--llvm-memory-copy-fill-lowering', '--signext-lowering'],
];

/** What takes the place of engine/inline.ts. */
const START = `export function ensureWasm() {
  if (!wasm) __wbg_finalize_init({ exports: instantiate(__wbg_get_imports()) });
}`;

export function buildTranslation() {
  const directory = join(root, DIRECTORY);
  const compiled = compile(DIRECTORY, ...FIRST_VERSION.flatMap((line) => ['--config', line]));
  // wasm-bindgen goes by the features that a module lists, and would use a table of references.
  const stripped = join(directory, 'stripped.wasm');
  run('wasm-opt', [compiled, '-g', '--strip-target-features', '-o', stripped]);
  const glue = bind(stripped, directory, ...LOWERINGS);
  const args = [moduleIn(directory), '-O3', '--emscripten'];
  const engine = execFileSync('wasm2js', args, { encoding: 'utf8', maxBuffer: Infinity });
  generate('translated.js', [followGrowth(glue), engine, START].join('\n'));
}

/**
 * The glue knows that memory has grown by its old buffer being detached, and here it is not.
 * @param {string} glue
 */
function followGrowth(glue) {
  const check = /if \((cached\w+Memory0) === null \|\| .*\n.* = new \w+\((.*)\);/g;
  return replaceOrThrow(glue, check, (match) => {
    const [, view, buffer] = [...match.matchAll(check)][0];
    return match.replace(/^.*/, () => `if (${view}?.buffer !== ${buffer}) {`);
  });
}
