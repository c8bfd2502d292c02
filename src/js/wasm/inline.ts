import { WASM_BASE64 } from '../generated/wasm.js';

/** Compiles the wasm that is inlined in the package. */
export function wasmModule(): WebAssembly.Module {
  const text = atob(WASM_BASE64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    throw new Error(
      "framelane could not compile its WebAssembly; a content security policy must have 'wasm-unsafe-eval' in script-src",
      { cause },
    );
  }
}
