import { USE_EXPOSE } from '../protocol.js';

export type Callable = (...args: unknown[]) => unknown;

export const loaded = new Map<string, Callable>();

/** Turns source into a function by importing it as a module, which needs no `eval`. */
export async function load(source: string): Promise<Callable> {
  try {
    // The source of a method is not an expression.
    const callable = await evaluate(source).catch(() => evaluate(`Object.values({${source}})[0]`));
    loaded.set(source, callable);
    return callable;
  } catch (cause) {
    const problem =
      'it may be bound or built in, or a content security policy may forbid blob: scripts';
    throw new Error(`the worker could not load the function: ${problem}; ${USE_EXPOSE}`, { cause });
  }
}

/** Explains the error that a captured variable causes. */
export function explain(error: unknown): unknown {
  if (!(error instanceof ReferenceError)) return error;
  const problem = 'a function sent to a worker cannot use captured variables or imports';
  return new ReferenceError(
    `${error.message}: ${problem}; pass them as arguments, or ${USE_EXPOSE}`,
    {
      cause: error,
    },
  );
}

async function evaluate(expression: string): Promise<Callable> {
  const url = URL.createObjectURL(
    new Blob([`export default (${expression})`], { type: 'text/javascript' }),
  );
  try {
    return (
      (await import(/* @vite-ignore */ /* webpackIgnore: true */ url)) as { default: Callable }
    ).default;
  } finally {
    URL.revokeObjectURL(url);
  }
}
