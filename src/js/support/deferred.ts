/** A promise, and what settles it. Safari before 17.4 has no `Promise.withResolvers`. */
export class Deferred<T = unknown> {
  _resolve!: (value: unknown) => void;
  _reject!: (reason: unknown) => void;
  readonly _promise = new Promise<T>((resolve, reject) => {
    this._resolve = resolve as (value: unknown) => void;
    this._reject = reject;
  });

  /** It raises no unhandled rejection. */
  _rejectQuietly(reason: unknown): void {
    this._promise.then(undefined, ignore);
    this._reject(reason);
  }
}

export function ignore(): void {}
