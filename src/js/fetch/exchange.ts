/** One attempt: a request, and the whole of its response. */

import { ignore } from '../support/deferred.js';
import { isAcceptable } from './http.js';
import { HttpError } from './http-error.js';
import type { Outgoing } from './outgoing.js';
import { networkError } from './secrets.js';

/** How long a request may go without progress, unless it has a `timeout`. */
export const STALL = 30_000;

/** No page can see an upload progress, so it is given the time that it takes at this many bytes a ms. */
const SLOWEST_UPLOAD = 8;

export interface Exchange {
  readonly _request: Outgoing;
  readonly _signal: AbortSignal;
  readonly _priority: RequestPriority;
  readonly _fetch: typeof fetch;
  /** How errors are to speak of it. */
  _label(): string;
  /** It is alive, and may now be silent for `allowance` more than usual. */
  _onProgress(allowance?: number): void;
  _onHeaders(response: Response): void;
}

export async function perform(exchange: Exchange): Promise<Response> {
  let response;
  try {
    response = await send(exchange);
    exchange._onHeaders(response);
    await receive(response, exchange);
  } catch (cause) {
    throw cause instanceof TypeError ? networkError(exchange._label(), cause) : cause;
  }
  if (isAcceptable(response)) return response;
  throw new HttpError(`${exchange._label()} failed with status ${response.status}`, response);
}

async function send(exchange: Exchange): Promise<Response> {
  const { _request: request, _signal: signal, _priority: priority, _fetch: fetch } = exchange;
  const allowForUpload = () =>
    void request._measure()?.then((size) => exchange._onProgress(size / SLOWEST_UPLOAD), ignore);
  const input = request._input();
  // Measuring a body copies it, so that waits until it matters.
  const timer = typeof input === 'string' ? undefined : setTimeout(allowForUpload, STALL / 2);
  request._onProgress = () => exchange._onProgress();
  try {
    return await fetch(input, { ...request._init, signal, priority });
  } finally {
    clearTimeout(timer);
  }
}

/** Reading a clone leaves the whole body waiting in a response that keeps its own URL and type. */
async function receive(response: Response, exchange: Exchange): Promise<void> {
  const reader = response.clone().body?.getReader();
  do {
    exchange._signal.throwIfAborted();
    exchange._onProgress();
  } while (reader && !(await reader.read()).done);
}
