/** The worker's side of a `WorkerPool`. It loads no wasm. */

import type { HandlerContext } from './context.js';
import { ownPort } from './own-port.js';
import { serve } from './serve.js';

export type { HandlerContext } from './context.js';
export { transfer } from './transfer.js';

let exposed = false;

/**
 * Serves `handlers` to the pool that made this worker. Call it once, when the worker is ready.
 * A handler may be plain, async or a generator. Inside one, `this.signal` aborts on cancel.
 *
 * @example
 * ```ts worker
 * import { expose } from 'framelane/worker';
 *
 * export const handlers = expose({
 *   area: (width: number, height: number) => width * height,
 *   async load(url: string) {
 *     return (await fetch(url, { signal: this.signal })).text();
 *   },
 * });
 * ```
 */
export function expose<Api extends object>(handlers: Api & ThisType<HandlerContext>): Api {
  if (typeof handlers !== 'object' || !handlers) {
    throw new TypeError('handlers must be an object of functions');
  }
  const port = ownPort();
  if (!port) {
    throw new TypeError(
      'expose() is for workers; on the page, import the handlers with "import type"',
    );
  }
  if (exposed) throw new TypeError('expose() has already been called in this worker');
  exposed = true;
  serve(port, handlers);
  return handlers;
}
