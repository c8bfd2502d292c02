/**
 * Each pool behind one interface. Sending every call at once is fastest for small calls, and
 * waiting for a free worker is fastest for uneven ones, so a peer that can do both enters twice.
 */
import * as comlink from 'comlink';
import { WorkerPool } from 'framelane';
import { FixedThreadPool, PoolEvents, type ThreadPoolOptions } from 'poolifier-web-worker';
import * as workerpool from 'workerpool';
import { range } from '../harness/numbers.ts';
import type { Handlers } from './handlers.ts';
import { WORKERS } from './plan.ts';

type Call = (
  name: keyof Handlers,
  argument: number | ArrayBuffer,
  transfer?: ArrayBuffer[],
) => PromiseLike<unknown>;

export interface Calling {
  call: Call;
  dispose(): unknown;
}

const script = (name: string) => new URL(`${name}.worker.js`, location.href).href;
const start = (name: string) => new Worker(script(name), { type: 'module' });

function framelane(): Calling {
  const pool = new WorkerPool({ create: () => start('framelane'), size: WORKERS });
  return {
    call: (name, argument, transfer) => pool.run(name, [argument], transfer && { transfer }),
    dispose: () => pool.dispose(),
  };
}

/** Comlink has no pool, so `share` spreads the calls over its workers. */
function comlinkPool(share: (workers: Call[]) => Call): Calling {
  const workers = range(WORKERS).map(() => start('comlink'));
  const calls = workers.map((worker): Call => {
    // Taken once, since each property access makes a new proxy.
    const { increment, busy, decode } =
      comlink.wrap<Record<keyof Handlers, (argument: unknown) => unknown>>(worker);
    const remote = { increment, busy, decode };
    return (name, argument, transfer) =>
      remote[name](transfer ? comlink.transfer(argument, transfer) : argument);
  });
  return { call: share(calls), dispose: () => workers.forEach((worker) => worker.terminate()) };
}

function roundRobin(workers: Call[]): Call {
  let turn = 0;
  return (name, argument, transfer) => workers[turn++ % workers.length](name, argument, transfer);
}

function firstFree(free: Call[]): Call {
  const waiting: ((worker: Call) => void)[] = [];
  return async (name, argument, transfer) => {
    const worker = free.pop() ?? (await new Promise<Call>((resolve) => waiting.push(resolve)));
    const result = await worker(name, argument, transfer);
    const next = waiting.shift();
    if (next) next(worker);
    else free.push(worker);
    return result;
  };
}

function workerpoolPool(): Calling {
  const pool = workerpool.pool(script('workerpool'), {
    minWorkers: WORKERS,
    maxWorkers: WORKERS,
    workerOpts: { type: 'module' },
  });
  return {
    call: (name, argument, transfer) =>
      pool.exec(name, [argument], transfer && { transfer }) as PromiseLike<unknown>,
    dispose: () => pool.terminate(),
  };
}

async function poolifier(options: ThreadPoolOptions): Promise<Calling> {
  const pool = new FixedThreadPool(WORKERS, script('poolifier'), options);
  await new Promise((resolve) => pool.eventTarget?.addEventListener(PoolEvents.ready, resolve));
  return {
    call: (name, argument, transfer) => pool.execute(argument, name, undefined, transfer),
    dispose: () => pool.destroy(),
  };
}

export const contenders: Record<string, () => Calling | Promise<Calling>> = {
  framelane,
  'comlink, round robin': () => comlinkPool(roundRobin),
  'comlink, first free worker': () => comlinkPool(firstFree),
  workerpool: workerpoolPool,
  'poolifier-web-worker': () => poolifier({ workerChoiceStrategy: 'ROUND_ROBIN' }),
  'poolifier-web-worker, task queue': () => poolifier({ enableTasksQueue: true }),
};
