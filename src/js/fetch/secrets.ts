/** The platform's errors quote URLs and headers, and so the keys in them. These stand in for those. */

/** Why `new Request` has thrown. */
export function invalidRequest(input: unknown, { headers }: RequestInit, error: Error): TypeError {
  if (!(input instanceof Request) && throws(() => new Request(input as string))) {
    const shown = (String(input).split(/[?#]/)[0] as string).replace(/\/\/[^]*@/, '//…@');
    return new TypeError(`input must be a valid URL without credentials, not "${shown}"`);
  }
  const isInHeaders = throws(() => new Headers(headers));
  return new TypeError(
    isInHeaders ? 'headers has a name or a value that HTTP does not allow' : error.message,
  );
}

/** It keeps the platform's as its cause, unless that could hold a query or credentials. */
export function networkError(label: string, cause: TypeError): TypeError {
  const message = MARK.test(cause.message) ? 'network error' : cause.message;
  return new TypeError(`${label} failed: ${message}`, mayTell(cause) ? {} : { cause });
}

const MARK = /\?\S|\/\/\S*@/;

function mayTell(error: Error, depth = 0): boolean {
  return [error.message, error.cause, ...(Object.values(error) as unknown[])].some((value) =>
    value instanceof Error
      ? depth > 8 || mayTell(value, depth + 1)
      : typeof value === 'string' && MARK.test(value),
  );
}

function throws(attempt: () => unknown): boolean {
  try {
    return !attempt();
  } catch {
    return true;
  }
}
