/** Surfaces a failure that has no one else to go to, without stopping anything. */
export function report(error: unknown): void {
  // Node has no `reportError`, and that of Deno or Bun ends the process or fails it.
  const isFatal = 'Deno' in globalThis || 'Bun' in globalThis;
  (isFatal ? console.error : (globalThis.reportError ?? console.error))(error);
}

/** Calls the application's code from a place that has to carry on. */
export function guard<Args extends unknown[]>(
  callback: ((...args: Args) => unknown) | undefined,
  ...args: Args
): void {
  try {
    callback?.(...args);
  } catch (error) {
    report(error);
  }
}
