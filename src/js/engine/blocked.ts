/**
 * The wasm is known to be valid, so a `CompileError` means that a policy forbids it.
 * WebKit throws that on instantiating a module, and the other engines on compiling it.
 */
export function explainIfBlocked(cause: unknown): unknown {
  if (!(cause instanceof WebAssembly.CompileError)) return cause;
  return new Error(
    "framelane could not compile its WebAssembly; a content security policy must have 'wasm-unsafe-eval' in script-src",
    { cause },
  );
}
