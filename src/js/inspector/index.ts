/** `framelane/inspector`. It knows queues only by their public types, so it takes those of any build. */

import type { BaseQueue } from '../index.js';
import { checkArguments } from './arguments.js';
import { Controller } from './controller.js';

/**
 * Where the inspector goes.
 *
 * @example
 * ```ts
 * import { Pool } from 'framelane';
 * import { showInspector, type InspectorOptions } from 'framelane/inspector';
 *
 * export function showIn(container: Element) {
 *   const options: InspectorOptions = { container };
 *   return showInspector([new Pool({ name: 'network' })], options);
 * }
 * ```
 */
export interface InspectorOptions {
  /** The element that it fills. Default: it lies over the page. */
  container?: Element | undefined;
}

/**
 * A panel that `showInspector` has opened.
 *
 * @example
 * ```ts
 * import type { BaseQueue } from 'framelane';
 * import { showInspector, type Inspector } from 'framelane/inspector';
 *
 * let inspector: Inspector | undefined;
 * export function watch(queues: BaseQueue[]) {
 *   inspector?.dispose();
 *   inspector = showInspector(queues);
 * }
 * ```
 */
export interface Inspector {
  /** Removes the panel, and lets go of the queues. */
  dispose(): void;
}

/**
 * Shows what these queues are doing: frame times, what waits and for what, workers, hosts, the
 * longest steps, and a waterfall of jobs. It only watches, so a failure that nobody observes is
 * still reported.
 *
 * @example
 * ```ts
 * import { Pool, TaskManager } from 'framelane';
 * import { showInspector } from 'framelane/inspector';
 *
 * const network = new Pool({ name: 'network' });
 * const frames = new TaskManager({ name: 'frames' });
 * export const debug = () => showInspector([network, frames]);
 * ```
 */
export function showInspector(
  queues: readonly BaseQueue[],
  options: InspectorOptions = {},
): Inspector {
  checkArguments(queues, options);
  let controller: Controller | undefined = new Controller(queues, options.container);
  return {
    dispose() {
      controller?._dispose();
      controller = undefined;
    },
  };
}
