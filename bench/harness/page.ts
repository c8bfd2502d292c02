/** The page side of the harness: holds one trial, and runs it when Node says so. */
import type { Figures, PageApi, Params, Trial, Workload } from './protocol.ts';
import { pick } from './check.ts';

/** Wasm memory is outside the JS heap, and the package does not expose it. */
function watchWasmMemory(): () => number {
  const memories: WebAssembly.Memory[] = [];
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
      super(module, imports);
      memories.push(
        ...Object.values(this.exports).filter((value) => value instanceof WebAssembly.Memory),
      );
    }
  };
  return () => memories.reduce((bytes, memory) => bytes + memory.buffer.byteLength, 0);
}

const TIME_LIMIT = 60_000;

/** A contender that loses a task fails the run instead of hanging it. */
function withinTimeLimit<T>(work: T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, TIME_LIMIT, new Error(`not finished in ${TIME_LIMIT} ms`));
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

async function timeRuns(trial: Trial, params: Params): Promise<Figures> {
  const { repeat = 1 } = params;
  // Under the driver's own script, WebKit runs microtasks in the middle of synchronous code.
  await new Promise((resolve) => setTimeout(resolve));
  const start = performance.now();
  for (let run = 1; run < repeat; run++) await trial.run(params);
  const figures = await trial.run(params);
  return { ...figures, elapsed: performance.now() - start };
}

export function serveWorkloads(workloads: Record<string, Workload>): void {
  const wasmBytes = watchWasmMemory();
  let trial: Trial;
  const bench: PageApi = {
    async open(workload, contender) {
      trial = await withinTimeLimit(pick(workloads, workload)(contender));
    },
    async prepare(params) {
      await trial.prepare?.(params);
    },
    run: (params) => withinTimeLimit(timeRuns(trial, params)),
    wasmBytes: () => Promise.resolve(wasmBytes()),
    async close() {
      await trial.dispose?.();
    },
  };
  Object.assign(globalThis, { bench });
}
