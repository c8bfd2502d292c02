/** Cloning an error loses its name, its own fields and, in WebKit, its cause. These keep them. */

type Packed =
  | [kind: 'value', value: unknown]
  | [kind: 'list', items: Packed[]]
  | [kind: 'error' | 'dom', fields: Record<string, Packed>, enumerable: string[]];

/** Deep enough for any real chain of causes, and an end to a circular one. */
const DEPTH = 8;

const BUILT_IN = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** Returns something that can always be cloned. */
export function pack(thrown: unknown, depth = DEPTH): Packed {
  try {
    if (Array.isArray(thrown) && depth && thrown.some((item) => item instanceof Error)) {
      return ['list', thrown.map((item) => pack(item, depth - 1))];
    }
    if (!(thrown instanceof Error) || !depth) return ['value', structuredClone(thrown)];
    const fields: Record<string, Packed> = {};
    for (const name of ['name', 'message', 'stack', ...Object.getOwnPropertyNames(thrown)]) {
      fields[name] = pack(thrown[name as keyof Error], depth - 1);
    }
    return [thrown instanceof DOMException ? 'dom' : 'error', fields, Object.keys(thrown)];
  } catch {
    return ['value', `[${typeof thrown} that could not be cloned]`];
  }
}

export function unpack(packed: unknown): unknown {
  const [kind, content, enumerable] = packed as Packed;
  if (kind === 'value') return content;
  if (kind === 'list') return content.map(unpack);
  const name = content.name?.[1] as string;
  const message = content.message?.[1] as string;
  const error = kind === 'dom' ? new DOMException(message, name) : create(name, message);
  for (const [field, value] of Object.entries(content)) {
    Object.defineProperty(error, field, {
      value: unpack(value),
      enumerable: enumerable.includes(field),
      configurable: true,
      writable: true,
    });
  }
  return error;
}

function create(name: string, message: string): Error {
  if (name === 'AggregateError') return new AggregateError([], message);
  return new (BUILT_IN.find((type) => type.name === name) ?? Error)(message);
}

/** Not everything that can be thrown can be turned into text. */
export function describe(thrown: unknown): string {
  try {
    return String(thrown);
  } catch {
    return typeof thrown;
  }
}

/** Named as the platform names it, with a message that says what could not be sent. */
export function cloneError(problem: string, cause: unknown): Error {
  const error = new Error(`${problem}: ${describe(cause)}`, { cause });
  return Object.assign(error, { name: 'DataCloneError' });
}
