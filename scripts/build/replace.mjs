/**
 * For patching what a tool has generated: if the tool's output changes, the build must fail.
 * @param {string} text
 * @param {string | RegExp} pattern
 * @param {(match: string) => string} replacer
 */
export function replaceOrThrow(text, pattern, replacer) {
  let matched = false;
  const replaced = text.replaceAll(pattern, (match) => ((matched = true), replacer(match)));
  if (!matched) throw new Error(`generated code no longer has ${String(pattern)}`);
  return replaced;
}
