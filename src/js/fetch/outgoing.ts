import { isObject } from '../support/is-object.js';
import { isIdempotent } from './http.js';
import { invalidRequest } from './secrets.js';

/** Besides its URL, headers and body, all that a `Request` holds which could change the answer. */
const FIELDS = [
  'method',
  'mode',
  'credentials',
  'cache',
  'redirect',
  'referrer',
  'referrerPolicy',
  'integrity',
  'keepalive',
] as const;

/** A `data:` URL is as long as its content. */
const LONGEST_PATH = 200;

interface StreamFactory {
  from(source: unknown): ReadableStream;
}

/** A request as it stood at the call, to be sent any number of times. */
export class Outgoing {
  readonly _url: string;
  readonly _origin: string;
  readonly _method: string;
  /** Its method and URL, without the query, where servers keep their keys. */
  readonly _label: string;
  /** All but its URL, its body and the defaults. It keeps what only this platform knows, such as Node's `dispatcher`. */
  readonly _init: RequestInit;
  /** Its body can be read only once. */
  readonly _isStreamed: boolean;
  /** Called as a streamed body is taken. */
  _onProgress: (() => void) | undefined;
  /** Only if it may have a body. */
  private readonly _request: Request | undefined;

  /** Throws what `fetch` would reject with. */
  constructor(input: RequestInfo | URL, { body, ...init }: RequestInit) {
    this._isStreamed = isObject(body) && (Symbol.asyncIterator in body || 'getReader' in body);
    let request: Request;
    try {
      // A signal is followed for each caller, and not for the request.
      request = new Request(input, { ...init, body: this._watch(body), signal: null });
    } catch (error) {
      throw invalidRequest(input, init, error as Error);
    }
    const { protocol, host, pathname, origin } = new URL(request.url);
    this._url = request.url.split('#')[0] as string;
    this._origin = origin;
    this._method = request.method;
    this._label = `${request.method} ${protocol}${host && `//${host}`}${pathname.slice(0, LONGEST_PATH)}`;
    this._init = normalize(init, request);
    this._request = /^(GET|HEAD)$/.test(request.method) ? undefined : request;
  }

  /** Whether it does no harm to send it again, though the first may have arrived. */
  _isRepeatable(): boolean {
    return isIdempotent(this._method) && !this._isStreamed;
  }

  /** What to give `fetch` for one attempt. */
  _input(): Request | string {
    return (this._isStreamed ? this._request : this._request?.clone()) ?? this._url;
  }

  /** Nothing if its body is streamed, or it can have none. */
  _measure(): Promise<number> | undefined {
    const request = this._isStreamed ? undefined : this._request;
    return request
      ?.clone()
      .blob()
      .then(({ size }) => size);
  }

  private _watch(body: RequestInit['body']): RequestInit['body'] {
    if (!this._isStreamed) return body;
    // Only Node takes any async iterable.
    const stream =
      body instanceof ReadableStream
        ? body
        : (ReadableStream as unknown as StreamFactory).from(body);
    const transform: Transformer['transform'] = (chunk, controller) => {
      this._onProgress?.();
      controller.enqueue(typeof chunk === 'string' ? new TextEncoder().encode(chunk) : chunk);
    };
    return stream.pipeThrough(new TransformStream({ transform }));
  }
}

let defaults: Request | undefined;

/** So that requests which mean the same are the same, however they were spelt. */
function normalize(init: RequestInit, request: Request): RequestInit {
  const fields: Record<string, unknown> = { ...init };
  delete fields.headers;
  defaults ??= new Request('data:,');
  for (const field of FIELDS) {
    if (request[field] !== defaults[field]) fields[field] = request[field];
    else if (field in fields) delete fields[field];
  }
  request.headers.forEach(
    (value, name) => (((fields.headers ??= {}) as Record<string, string>)[name] = value),
  );
  return fields;
}
