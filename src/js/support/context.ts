/** Carries what `AsyncLocalStorage` holds from the call that adds work to where the work runs. */

import { builtIn, type Context } from './node.js';

export type { Context };

const hooks = builtIn('async_hooks');

/** Missing in a browser, which has no contexts. */
export const captureContext = hooks && ((): Context => new hooks.AsyncResource('framelane'));

export function within(context: Context | undefined, callback: () => void): void {
  if (context) context.runInAsyncScope(callback, undefined);
  else callback();
}
