/** What RFC 9110 says about trying again. */

import { HttpError } from './http-error.js';

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS', 'TRACE'];
const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504];

/** Whoever has asked for something would rather hear that it is not coming. */
const LONGEST_RETRY_AFTER = 300_000;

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

/** How long the server wants to be left alone, unless it has not said, or that is too long to wait. */
export function holdAskedFor(response: Response): number | undefined {
  const wait = retryAfter(response);
  return wait > 0 && wait <= LONGEST_RETRY_AFTER ? wait : undefined;
}

/** Whether to try again, or after how long. */
export function whenTransient(error: unknown): boolean | number {
  if (!(error instanceof HttpError))
    return error instanceof TypeError || (error as Error | undefined)?.name === 'TimeoutError';
  const { status, response } = error;
  if (!TRANSIENT_STATUSES.includes(status) || retryAfter(response) > LONGEST_RETRY_AFTER)
    return false;
  return holdAskedFor(response) ?? true;
}

/** NaN if there is none that can be read. */
function retryAfter({ headers }: Response): number {
  const value = headers.get('retry-after') ?? '';
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  // By the server's own clock where CORS shows it, since the user's may be far out.
  return parseDate(value) - (parseDate(headers.get('date') ?? '') || Date.now());
}

/** `Date.parse` finds a date in almost anything, and takes one without a zone for local time. */
function parseDate(text: string): number {
  if (!/\d\d:\d\d:\d\d/.test(text)) return NaN;
  return Date.parse(/ \d{4}$/.test(text) ? `${text} GMT` : text);
}
