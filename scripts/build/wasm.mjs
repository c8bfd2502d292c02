/** Compiles the engine, and writes its glue and its inlined bytes. */

import { readFileSync } from 'node:fs';
import { bind, compile, moduleIn } from './compile.mjs';
import { generate, generated } from './generated.mjs';

export const wasmFile = moduleIn(generated);

export function buildWasm() {
  generate('engine.js', bind(compile('target'), generated));

  const bytes = readFileSync(wasmFile);
  const text = `export const WASM_TEXT: string = ${JSON.stringify(toText(bytes))};`;
  generate('wasm.ts', `${text}\nexport const WASM_LENGTH = ${bytes.length};`);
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
