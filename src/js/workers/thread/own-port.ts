import { nodePort } from './node-port.js';
import type { Port } from './port.js';
import { webPort } from './web-port.js';

/** Nothing, outside a worker. */
export function ownPort(): Port | undefined {
  return 'WorkerGlobalScope' in globalThis ? webPort() : nodePort();
}
