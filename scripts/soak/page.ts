/** The soak's side in the browser. */

import { Workload } from './workload.ts';

export interface Census {
  tasks: number;
  queues: number;
  /** Bytes of wasm memory. */
  wasm: number;
  problems: string[];
}

declare global {
  interface Window {
    soak: typeof soak;
  }
}

// The package does not export its memory, so it is noted as the wasm is instantiated.
let memory: WebAssembly.Memory | undefined;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
    super(module, imports);
    memory = Object.values(this.exports).find((value) => value instanceof WebAssembly.Memory);
  }
};

const errors = new Set<string>();
addEventListener('error', ({ message }) => errors.add(message));
addEventListener('unhandledrejection', ({ reason }) => errors.add(`unhandled ${String(reason)}`));

const workload = new Workload();
let round: Promise<void> | undefined;
let mayEnd = false;

const soak = {
  freezes: 0,

  /** Work goes on until `finish` is called, so that it is sure to meet the round's condition. */
  begin(size: { tasks: number; queues: number }): void {
    const goal = workload.tasks + size.tasks;
    mayEnd = false;
    round = (async () => {
      while (!mayEnd || workload.tasks < goal) await workload.wave();
      await workload.dropQueues(size.queues);
    })();
  },

  async finish(): Promise<void> {
    mayEnd = true;
    await round;
  },

  /** To be called after a garbage collection. */
  census(): Census {
    if (!memory) throw new Error('the wasm memory was not found');
    const kept = workload.takeKept().map((what) => `${what} was not released`);
    const { tasks, queues } = workload;
    return { tasks, queues, wasm: memory.buffer.byteLength, problems: [...errors, ...kept] };
  },
};

document.addEventListener('freeze', () => soak.freezes++);
window.soak = soak;
