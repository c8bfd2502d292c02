/**
 * A response whose status is not ok. Its message has the URL without the query, where keys are kept.
 *
 * @example
 * ```ts
 * import { Fetcher, HttpError } from 'framelane/fetch';
 *
 * const fetcher = new Fetcher({ fetch: async () => new Response('no such tile', { status: 404 }) });
 * await fetcher.fetch('https://tiles.example.com/0/0/0.pbf').catch(async (error: unknown) => {
 *   if (error instanceof HttpError) console.log(error.status, await error.response.text());
 * });
 * ```
 */
export class HttpError extends Error {
  override readonly name = 'HttpError';
  readonly status: number;
  /** Its body has arrived, and can be read. */
  declare readonly response: Response;

  constructor(message: string, response: Response) {
    super(message);
    this.status = response.status;
    // Hidden from loggers, which would print the whole URL.
    Object.defineProperty(this, 'response', { value: response });
  }
}
