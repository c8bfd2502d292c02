/** The little of Node that the package uses. An import would make a bundler for the web look for it. */

export interface NodeEmitter {
  on(event: string, listener: (value: unknown) => void): unknown;
}

/** A `Worker` of `node:worker_threads`. */
export interface NodeWorker extends NodeEmitter {
  postMessage(message: unknown, transfer?: never[]): void;
  terminate(): unknown;
  ref(): void;
  unref(): void;
}

export interface Context {
  runInAsyncScope<Self, Args extends unknown[], Result>(
    callback: (this: Self, ...args: Args) => Result,
    self: Self,
    ...args: Args
  ): Result;
}

interface Modules {
  async_hooks: { AsyncResource: new (type: string) => Context };
  timers: { setImmediate(callback: () => void): unknown };
  process: NodeEmitter;
  worker_threads: {
    Worker: new (script: URL, options: { name: string }) => NodeWorker;
    parentPort: (NodeEmitter & Pick<NodeWorker, 'postMessage'>) | null;
  };
}

interface Host {
  process?: { getBuiltinModule?<Name extends keyof Modules>(name: Name): Modules[Name] };
}

/** @internal Nothing, in a browser. */
export function builtIn<Name extends keyof Modules>(name: Name): Modules[Name] | undefined {
  return (globalThis as Host).process?.getBuiltinModule?.(name);
}
