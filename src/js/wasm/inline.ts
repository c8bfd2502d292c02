import { WASM_LENGTH, WASM_TEXT } from '../generated/wasm.js';
import { blocked } from './blocked.js';

/** Compiles the wasm that is inlined in the package. */
export function wasmModule(): WebAssembly.Module {
  try {
    return new WebAssembly.Module(fromText(WASM_TEXT));
  } catch (cause) {
    throw blocked(cause);
  }
}

/**
 * A byte is one of the 86 characters from "(" up, after "$" to add 86 or "%" to add 172.
 * Base64 spells the same bytes in three ways, and so gzips a third larger than this.
 */
function fromText(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(WASM_LENGTH);
  for (let read = 0, written = 0; written < WASM_LENGTH;) {
    const code = text.charCodeAt(read++);
    bytes[written++] = (code < 40 ? (code - 35) * 86 + text.charCodeAt(read++) : code) - 40;
  }
  return bytes;
}
