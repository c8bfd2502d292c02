import type { Primitive } from '../protocol.js';

/**
 * A copy that shares nothing with `value`, or an error if it cannot be cloned.
 *
 * One message keeps the identity of objects, so without this, the calls of a message would see each
 * other's changes to an argument, and results that are one object would all show its last state.
 */
export function isolate<T>(value: T): T {
  if (isPrimitive(value)) return value;
  // Flat data is by far the most common, and `structuredClone` takes microseconds.
  if (Array.isArray(value)) {
    // Its keys are just its indices unless it has holes or named fields, and names come last.
    const keys = Object.keys(value);
    const isPlain = keys.length === value.length && (keys.at(-1) ?? '-1') === `${keys.length - 1}`;
    const items = isPlain && Object.values(value);
    if (items && items.every(isPrimitive)) return items as T;
  } else if (Object.getPrototypeOf(value) === Object.prototype) {
    const copy = { ...value };
    if (Object.values(copy as object).every(isPrimitive)) return copy;
  }
  return structuredClone(value);
}

/** The same, in place, for a list of arguments. Several objects may refer to each other. */
export function isolateArguments(args: unknown[]): unknown[] {
  let only = -1;
  for (let index = 0; index < args.length; index++) {
    if (isPrimitive(args[index])) continue;
    if (only >= 0) return structuredClone(args);
    only = index;
  }
  if (only >= 0) args[only] = isolate(args[only]);
  return args;
}

export function isPrimitive(value: unknown): value is Primitive {
  const type = typeof value;
  return value === null || (type !== 'object' && type !== 'function' && type !== 'symbol');
}
