/**
 * Holds a promise and what settles it, once `defer` has made them. They are the holder's own fields
 * because a backlog's time goes to the garbage collector, which charges by the object.
 */
export interface Deferred {
  _promise?: Promise<unknown>;
  _resolve?: (value: unknown) => void;
  _reject?: (reason: unknown) => void;
}

export function defer<T>(holder: Deferred): Promise<T> {
  holder._promise = new Promise((resolve, reject) => {
    holder._resolve = resolve;
    holder._reject = reject;
  });
  return holder._promise as Promise<T>;
}
