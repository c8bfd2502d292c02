/** Apart from the rules of validate.ts, which would otherwise be bundled into every worker. */
export function isObject(value: unknown): value is Record<PropertyKey, unknown> {
  return typeof value === 'object' && value !== null;
}
