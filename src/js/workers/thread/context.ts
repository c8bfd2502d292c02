/**
 * The `this` of a handler.
 *
 * @example
 * ```ts worker
 * import { expose, type HandlerContext } from 'framelane/worker';
 *
 * async function load(this: HandlerContext, url: string) {
 *   return (await fetch(url, { signal: this.signal })).text();
 * }
 * expose({ load });
 * ```
 */
export interface HandlerContext {
  /** Aborts when the task is cancelled or times out. */
  readonly signal: AbortSignal;
}

/** @internal Few handlers read their signal, so it is made on first use. */
export class Context implements HandlerContext {
  _cancelled = false;
  private _controller: AbortController | undefined;

  get signal(): AbortSignal {
    this._controller ??= new AbortController();
    if (this._cancelled) this._controller.abort();
    return this._controller.signal;
  }

  _cancel(): void {
    this._cancelled = true;
    this._controller?.abort();
  }
}
