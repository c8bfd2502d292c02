/** About how much there is to clone in a call's arguments, from a glance that calls no getter. */

import { isObject } from '../../support/is-object.js';

/** Cloning a field takes about as long as copying this many bytes. */
const FIELD = 64;

/** Only this many of an object's fields are looked at, and taken to be like the rest. */
const SAMPLE = 8;
const DEPTH = 4;

export function kilobytesOf(args: unknown[], moved: Transferable[] | undefined): number {
  let bytes = 0;
  try {
    for (let index = 0; index < args.length; index++) bytes += bytesOf(args[index], moved, DEPTH);
  } catch {
    // A proxy may throw. Cloning it will, too, and that fails the call with the cause.
  }
  return bytes < 1024 ? 0 : bytes / 1024;
}

function bytesOf(value: unknown, moved: Transferable[] | undefined, depth: number): number {
  if (!isObject(value)) return typeof value === 'string' ? value.length : 0;
  const buffer: object = ArrayBuffer.isView(value) ? value.buffer : value;
  if (isA<ArrayBuffer>(buffer, 'ArrayBuffer'))
    return moved?.includes(buffer) ? 0 : buffer.byteLength;
  if (!depth || buffer !== value) return 0;
  const [count, sample] = sampleOf(value);
  let bytes = 0;
  for (const field of sample) bytes += FIELD + bytesOf(field, moved, depth - 1);
  return sample.length && (bytes * count) / sample.length;
}

/** How many fields there are, and some of them. The items of a list are mostly alike. */
function sampleOf(value: object): [count: number, sample: unknown[]] {
  const read = (key: string | number): unknown =>
    Object.getOwnPropertyDescriptor(value, key)?.value;
  if (Array.isArray(value))
    return [value.length, [read(0), read(value.length >> 1), read(value.length - 1)]];
  if (isA<Set<unknown>>(value, 'Set') || isA<Map<unknown, unknown>>(value, 'Map'))
    return [value.size, [value.values().next().value]];
  const keys = Object.keys(value);
  return [keys.length, keys.slice(0, SAMPLE).map(read)];
}

/** Not by `instanceof`: it may come from another frame. */
function isA<T extends object>(value: object, tag: string): value is T {
  return Reflect.get(value, Symbol.toStringTag) === tag;
}
