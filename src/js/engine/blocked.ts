const WAY_OUT = 'framelane/no-wasm has the same API, and needs none';

/**
 * The wasm is known to be valid, so a `CompileError` means that the host forbids it.
 * WebKit throws that on instantiating a module, and the other engines on compiling it.
 */
export function explainIfBlocked(cause: unknown): unknown {
  const problem = problemOf(cause);
  return problem
    ? new Error(`framelane needs WebAssembly, but ${problem}; ${WAY_OUT}`, { cause })
    : cause;
}

function problemOf(cause: unknown): string | undefined {
  if (typeof WebAssembly === 'undefined') return 'this browser has none, as in Lockdown Mode';
  if (!(cause instanceof WebAssembly.CompileError)) return undefined;
  return /CSP|Content.Security.Policy/i.test(cause.message)
    ? "the content security policy lacks 'wasm-unsafe-eval' in script-src"
    : `this host will not compile it (${cause.message})`;
}
