/** @internal */
export const transfers = new WeakMap<object, Transferable[]>();

/**
 * Marks a result's buffers to be moved to the page, not copied. Returns `value`.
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
