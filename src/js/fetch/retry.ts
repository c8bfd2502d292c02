import type { RetryOptions } from '../task/own-options.js';
import { whenTransient } from './http.js';
import type { Outgoing } from './outgoing.js';

/** A refused request is first in line when it returns, so it waits until a lower limit has taken hold. */
export const BACK_OFF: RetryOptions = { attempts: 4, minDelay: 250, jitter: 'equal' };

export const DEFAULT_RETRY: RetryOptions = /* @__PURE__ */ Object.assign(
  { when: whenTransient },
  BACK_OFF,
);

/** From the option of the fetcher, and that of the call. */
export function retryFor(
  request: Outgoing,
  shared?: RetryOptions,
  own?: RetryOptions,
): RetryOptions {
  // Only whoever makes a request can know that it is safe to repeat, whatever its method.
  if (request._isStreamed || !(own?.when ?? request._isRepeatable())) return { attempts: 1 };
  return (shared ?? own) ? { ...DEFAULT_RETRY, ...shared, ...own } : DEFAULT_RETRY;
}
