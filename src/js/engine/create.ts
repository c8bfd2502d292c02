import { watchFreezing } from './freezing.js';
import { create, destroy } from './generated/engine.js';
import { ensureWasm } from './inline.js';

/** What the wasm knows one queue's engine by. */
export type Handle = number;

const owners = /* @__PURE__ */ new FinalizationRegistry(destroy);

/**
 * An engine that lives as long as `owner`, so whatever keeps the handle must keep the owner too.
 * Without a `grace`, it has a frame budget in place of slots.
 */
export function createEngine(owner: object, lanes: number, grace?: number): Handle {
  ensureWasm();
  watchFreezing();
  const handle = create(lanes, grace);
  owners.register(owner, handle);
  return handle;
}
