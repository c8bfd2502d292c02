/** Takes the place of inline.ts in `framelane/slim`, where the application supplies the wasm. */

import { initSync } from './generated/engine.js';
import { WASM_LENGTH } from './generated/wasm.js';
import { explainIfBlocked } from './blocked.js';

let instantiated = false;

export function ensureWasm(): void {
  if (instantiated) return;
  throw new Error('framelane/slim has no WebAssembly yet; await init() before making a queue');
}

/**
 * Loads `framelane/framelane.wasm`, from its URL, a response, its bytes or its compiled module.
 * Await it before making a queue. Once a call has succeeded, later ones do nothing.
 *
 * @example
 * ```ts
 * import { readFile } from 'node:fs/promises';
 * import { init, TaskManager } from 'framelane/slim';
 *
 * await init(await readFile(new URL(import.meta.resolve('framelane/framelane.wasm'))));
 * console.log(await new TaskManager().run(() => 6 * 7)); // 42
 * ```
 */
export async function init(
  source: string | URL | Response | PromiseLike<Response> | BufferSource | WebAssembly.Module,
): Promise<void> {
  if (instantiated) return;
  const isUrl = typeof source === 'string' || source instanceof URL;
  const wasm = isUrl ? await fetch(source) : await Promise.resolve(source);
  try {
    const module = wasm instanceof WebAssembly.Module ? wasm : await compile(await bytesOf(wasm));
    initSync({ module });
  } catch (error) {
    throw explainIfBlocked(error);
  }
  instantiated = true;
}

async function bytesOf(wasm: Response | BufferSource): Promise<BufferSource> {
  if (typeof wasm !== 'object' || !wasm || !('byteLength' in wasm || 'arrayBuffer' in wasm)) {
    throw new TypeError('init() takes the URL, Response, bytes or Module of framelane.wasm');
  }
  if ('byteLength' in wasm) return wasm;
  if (!wasm.ok) throw new Error(`could not load framelane.wasm: ${wasm.status} from ${wasm.url}`);
  return wasm.arrayBuffer();
}

function compile(bytes: BufferSource): Promise<WebAssembly.Module> {
  // Catches a server's fallback page, and a copy left from another release, whose exports differ.
  if (bytes.byteLength !== WASM_LENGTH || !WebAssembly.validate(bytes)) {
    throw new TypeError('init() was not given the framelane.wasm of this version of framelane');
  }
  return WebAssembly.compile(bytes);
}
