import { type Handler, USE_EXPOSE } from '../protocol.js';
import type { Port } from './port.js';

export type Callable = (...args: unknown[]) => unknown;

/** What a worker can call: its exposed handlers, and the functions that it has been sent. */
export class Handlers {
  private readonly _loaded = new Map<string, Callable>();

  constructor(
    private readonly _port: Port,
    private readonly _exposed: object,
  ) {}

  /** Nothing for a function that has yet to be loaded. */
  _find(handler: Handler): Callable | undefined {
    if (typeof handler !== 'string') return this._loaded.get(handler[0]);
    const callable = (this._exposed as Record<string, unknown>)[handler];
    if (typeof callable === 'function' && callable !== Object.prototype[handler as 'valueOf']) {
      return callable as Callable;
    }
    const names = Object.keys(this._exposed).join(', ') || 'none';
    throw new RangeError(`unknown handler "${handler}"; this worker exposes ${names}`);
  }

  async _load(source: string): Promise<Callable> {
    const evaluate = async (expression: string) =>
      ((await this._port._import(`export default (${expression})`)) as { default: Callable })
        .default;
    try {
      // The source of a method is not an expression.
      const callable = await evaluate(source).catch(() =>
        evaluate(`Object.values({${source}})[0]`),
      );
      this._loaded.set(source, callable);
      return callable;
    } catch (cause) {
      const problem = source.includes('[native code]')
        ? 'it is bound or built in'
        : 'a content security policy may forbid blob: scripts';
      throw new Error(`the worker could not load the function: ${problem}; ${USE_EXPOSE}`, {
        cause,
      });
    }
  }
}

/** Explains the error that a captured variable causes. */
export function explain(error: unknown): unknown {
  if (!(error instanceof ReferenceError)) return error;
  const problem = 'a function sent to a worker cannot use captured variables or imports';
  const message = `${error.message}: ${problem}; pass them as arguments, or ${USE_EXPOSE}`;
  return new ReferenceError(message, { cause: error });
}
