/** What each contender's thread serves in Node. Piscina and Tinypool load this file as it is. */
export { busy, increment } from '../handlers.ts';

export function total(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0);
}
