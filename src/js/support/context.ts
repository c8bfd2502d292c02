/** Carries what `AsyncLocalStorage` holds from the call that adds work to where the work runs. */

export interface Context {
  runInAsyncScope<Self, Args extends unknown[], Result>(
    callback: (this: Self, ...args: Args) => Result,
    self: Self,
    ...args: Args
  ): Result;
}

interface Host {
  process?: {
    getBuiltinModule?(name: 'async_hooks'): { AsyncResource: new (type: string) => Context };
  };
}

// Not an import, which a bundler for the web would try to resolve.
const hooks = (globalThis as Host).process?.getBuiltinModule?.('async_hooks');

/** Missing in a browser, which has no contexts. */
export const captureContext = hooks && ((): Context => new hooks.AsyncResource('framelane'));

export function within(context: Context | undefined, callback: () => void): void {
  if (context) context.runInAsyncScope(callback, undefined);
  else callback();
}
