import type { Listeners } from '../support/listeners.js';
import type { Attempt } from '../queue/attempt.js';
import type { Forwarder } from '../workers/host/forwarder.js';
import type { Terms } from './options.js';
import type { Task } from './task.js';

/** What only some tasks need. It is made on first use, so that a plain task stays small. */
export class Extras {
  _terms: Terms | undefined = undefined;
  _rank = 0;
  _attempt = 1;
  /** The next start is another attempt. */
  _retrying = false;
  _uuid: string | undefined = undefined;
  _promise: Promise<unknown> | undefined = undefined;
  _resolve: ((value: unknown) => void) | undefined = undefined;
  _reject: ((reason: unknown) => void) | undefined = undefined;
  _controller: AbortController | undefined = undefined;
  _listeners: Listeners | undefined = undefined;
  /** Unsettled tasks that have this one as their `parent`. */
  _children: Set<Task> | undefined = undefined;
  /** Work that has been given up, and has yet to be told. */
  _abandoned: Attempt | undefined = undefined;
  /** What sent the task on to a worker pool, for a manager. */
  _forwarder: Forwarder | undefined = undefined;
}
