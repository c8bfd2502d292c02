import { Engine } from './generated/engine.js';
import { ensureWasm } from './inline.js';

export function createEngine(lanes: number, grace?: number): Engine {
  ensureWasm();
  return new Engine(lanes, grace);
}
