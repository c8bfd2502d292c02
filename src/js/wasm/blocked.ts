/** The bytes are known to be valid, so a failure to compile them means that a policy forbids it. */
export function blocked(cause: unknown): Error {
  return new Error(
    "framelane could not compile its WebAssembly; a content security policy must have 'wasm-unsafe-eval' in script-src",
    { cause },
  );
}
