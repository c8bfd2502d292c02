import * as is from '../support/validate.js';

/**
 * What the constructor of every queue takes.
 *
 * @example
 * ```ts
 * import { Pool, type QueueOptions } from 'framelane';
 *
 * const options: QueueOptions = { name: 'network', trace: true };
 * await new Pool(options).run(async () => 'loaded', { name: 'style' });
 * ```
 */
export interface QueueOptions {
  /** Shown in errors, traces and the inspector. */
  name?: string | undefined;
  /** Gives the queue, and each of its workers, a track in the browser's performance panel. */
  trace?: boolean | undefined;
}

/** @internal */
export const QUEUE_RULES: is.Rules<QueueOptions> = { name: is.string, trace: is.boolean };
