/** Compiles the engine, and writes its glue and its inlined bytes. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../run.mjs';
import { WASM_TARGET } from '../setup/rust.mjs';
import { generate, generated } from './generated.mjs';

export const wasmFile = join(generated, 'engine_bg.wasm');

export function buildWasm() {
  const target = ['--target', WASM_TARGET, '--target-dir', 'target', '--profile', 'npm'];
  run('cargo', ['build', '--package=framelane-bindings', ...target]);
  const compiled = join(root, 'target', WASM_TARGET, 'npm/framelane_bindings.wasm');
  run('wasm-bindgen', [compiled, '--target=web', '--out-name=engine', '--out-dir', generated]);
  run('wasm-opt', [
    wasmFile,
    '-Os',
    '--strip-producers',
    '--strip-target-features',
    '-o',
    wasmFile,
  ]);
  generate('wasm.ts', `export const WASM_BASE64: string = '${readFileSync(wasmFile, 'base64')}';`);
}
