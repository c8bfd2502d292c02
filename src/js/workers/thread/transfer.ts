const transfers = new WeakMap<object, Transferable[]>();

/** @internal Once only: the handler may give the same object again, with other buffers in it. */
export function takeTransfer(value: unknown): Transferable[] | undefined {
  const buffers = transfers.get(value as object);
  if (buffers) transfers.delete(value as object);
  return buffers;
}

/**
 * Marks the buffers of a result, or of a yielded value, to be moved to the page, not copied. Returns `value`.
 *
 * @example
 * ```ts worker
 * import { expose, transfer } from 'framelane/worker';
 *
 * expose({
 *   zeros(length: number) {
 *     const values = new Float32Array(length);
 *     return transfer(values, [values.buffer]);
 *   },
 * });
 * ```
 */
export function transfer<T extends object>(value: T, buffers: Transferable[]): T {
  if (typeof value !== 'object' || !value || !Array.isArray(buffers)) {
    throw new TypeError('transfer() takes an object, and an array of the buffers in it');
  }
  transfers.set(value, buffers);
  return value;
}
