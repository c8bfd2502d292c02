import { Engine, initSync } from '../generated/engine.js';
import { wasmModule } from './inline.js';

let instantiated = false;

/** The first call instantiates the wasm, so that importing the package does nothing. */
export function createEngine(lanes: number, grace?: number): Engine {
  if (!instantiated) initSync({ module: wasmModule() });
  instantiated = true;
  return new Engine(lanes, grace);
}
