/** The reasons that this package has made for cancelling. */
const ours = new WeakSet<object>();

export function abortError(): DOMException {
  const reason = new DOMException('the task was cancelled', 'AbortError');
  ours.add(reason);
  return reason;
}

/** An action that fails with one of these awaited a cancelled task, which is no failure. */
export function isCancellation(error: unknown): boolean {
  return ours.has(error as object);
}
