/** The `AbortError`s that tasks have been cancelled with. */
const reasons = new WeakSet<object>();

export function abortError(): DOMException {
  const reason = new DOMException('the task was cancelled', 'AbortError');
  reasons.add(reason);
  return reason;
}

/** Any other reason, a timeout say, is a failure to whatever awaited the task. */
export function noteCancellation(reason: unknown): void {
  if (reason instanceof DOMException && reason.name === 'AbortError') reasons.add(reason);
}

/** An action that fails with one of these awaited a cancelled task, which is no failure. */
export function isCancellation(error: unknown): boolean {
  return reasons.has(error as object);
}
