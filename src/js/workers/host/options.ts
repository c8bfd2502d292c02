import { MAX_WORKERS } from '../../engine/generated/constants.js';
import { SLOT_RULES, type SlotOptions } from '../../core/slot-options.js';
import * as is from '../../support/validate.js';
import type { NodeWorker } from '../../support/node.js';

/**
 * The workers of a `WorkerPool`.
 *
 * @example
 * ```ts
 * import { WorkerPool } from 'framelane';
 *
 * const pool = new WorkerPool({
 *   create: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
 *   size: 2,
 * });
 * pool.dispose();
 * ```
 */
export interface WorkerPoolOptions<Priority = string> extends SlotOptions<Priority> {
  /** Makes a worker whose script calls `expose`. In Node, that is one of `node:worker_threads`. Without it, the pool runs only functions. */
  create?: (() => Worker | NodeWorker) | undefined;
  /** Default: from `navigator.hardwareConcurrency`, leaving a core for the page. */
  size?: number | undefined;
  /** How long a new worker has to call `expose`, and any to run a `setup`. Default 10,000. */
  startTimeout?: number | undefined;
  /** A worker that has been idle this long is ended. Default: never, or 10,000 without `create`. */
  idleTimeout?: number | undefined;
}

/** @internal */
export const WORKER_POOL_RULES: is.Rules<WorkerPoolOptions> = is.merged(
  {
    create: is.callable,
    size: is.countUpTo(MAX_WORKERS),
    startTimeout: is.positive,
    idleTimeout: is.nonNegative,
  },
  SLOT_RULES,
);
