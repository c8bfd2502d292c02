import { initSync } from './generated/engine.js';
import { WASM_LENGTH, WASM_TEXT } from './generated/wasm.js';
import { explainIfBlocked } from './blocked.js';

let instantiated = false;

/** The first call instantiates the inlined wasm, so that importing the package does nothing. */
export function ensureWasm(): void {
  try {
    if (!instantiated) initSync({ module: fromText(WASM_TEXT) });
    instantiated = true;
  } catch (error) {
    throw explainIfBlocked(error);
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
