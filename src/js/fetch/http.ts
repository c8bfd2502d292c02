/** What RFC 9110 says about trying again. */

import { LONGEST_WAIT } from '../engine/generated/constants.js';
import { HttpError } from './http-error.js';

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS', 'TRACE'];
const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504];

export function isSafe(method: string): boolean {
  return SAFE_METHODS.includes(method);
}

export function isIdempotent(method: string): boolean {
  return isSafe(method) || method === 'PUT' || method === 'DELETE';
}

export function isOverloaded({ status }: Response): boolean {
  return status === 429 || status === 503;
}

/** An opaque response has no status to go by. */
export function isAcceptable({ ok, type }: Response): boolean {
  return ok || type === 'opaque' || type === 'opaqueredirect';
}

/** Whether to try again, or after how long. */
export function whenTransient(error: unknown): boolean | number {
  if (!(error instanceof HttpError))
    return error instanceof TypeError || (error as Error | undefined)?.name === 'TimeoutError';
  if (!TRANSIENT_STATUSES.includes(error.status)) return false;
  const wait = retryAfter(error.response);
  return wait === undefined || (wait <= LONGEST_WAIT && wait);
}

/** How long the server wants to be left alone, if it has said so in a way that can be read. */
export function retryAfter({ headers }: Response): number | undefined {
  const value = headers.get('retry-after') ?? '';
  // A date is read by the server's own clock where CORS shows it, since the user's may be far out.
  const now = parseDate(headers.get('date') ?? '') || Date.now();
  const wait = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : parseDate(value) - now;
  return wait > 0 ? wait : undefined;
}

/** `Date.parse` finds a date in almost anything, and takes one without a zone for local time. */
function parseDate(text: string): number {
  if (!/\d\d:\d\d:\d\d/.test(text)) return NaN;
  return Date.parse(/ \d{4}$/.test(text) ? `${text} GMT` : text);
}
