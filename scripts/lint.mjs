/** `npm run lint`: formatting, lints, imports and types, in both languages. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './run.mjs';
import { setUp } from './setup/index.mjs';
import { WASM_TARGET } from './setup/rust.mjs';

/** @param {string[]} args */
const clippy = (...args) => run('cargo', ['clippy', '--all-targets', ...args, '--', '-Dwarnings']);

setUp({ browsers: false });
// The type checks read the declarations that a build generates.
if (!existsSync(join(root, 'dist'))) run('node', ['scripts/build.mjs']);

run('cargo', ['fmt', '--all', '--check']);
clippy();
clippy('--target', WASM_TARGET);
// Apart, because the tests above link std, which has its own panic handler.
run('cargo', [
  'clippy',
  '--package=framelane-bindings',
  '--target',
  WASM_TARGET,
  '--',
  '-Dwarnings',
]);
run('prettier', ['--check', '.']);
run('eslint', ['--max-warnings=0']);
run('depcruise', ['src/js']);
run('tsc', ['--project', 'src/js', '--noEmit']);
run('tsc', ['--project', '.']);
