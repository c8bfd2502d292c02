/**
 * Each pool behind one interface. Sending every call at once is fastest for small calls, and
 * waiting for a free worker is fastest for uneven ones, so a peer that can do both enters twice.
 */
import * as comlink from 'comlink';
import { WorkerPool } from 'framelane';
import { FixedThreadPool, PoolEvents, type ThreadPoolOptions } from 'poolifier-web-worker';
import * as workerpool from 'workerpool';
import { range } from '../harness/numbers.ts';
import { thinPool } from './thin-pool.ts';
import type { Handlers } from './handlers.ts';

type Call = (
  name: keyof Handlers,
  argument: number | ArrayBuffer,
  transfer?: ArrayBuffer[],
) => PromiseLike<unknown>;

export interface Calling {
  call: Call;
  /** The same, ahead of the calls that wait. */
  urgent?: Call;
  dispose(): unknown;
}

const script = (name: string) => new URL(`${name}.worker.js`, location.href).href;
const start = (name: string) => new Worker(script(name), { type: 'module' });

function framelane(size: number): Calling {
  const pool = new WorkerPool({ create: () => start('framelane'), size });
  return {
    call: (name, argument, transfer) => pool.run(name, [argument], transfer && { transfer }),
    urgent: (name, argument) => pool.run(name, [argument], { priority: 'critical' }),
    dispose: () => pool.dispose(),
  };
}

/** Comlink has no pool, so `share` spreads the calls over its workers. */
function comlinkPool(size: number, share: (workers: Call[]) => Call): Calling {
  const workers = range(size).map(() => start('comlink'));
  const calls = workers.map((worker): Call => {
    // Taken once, since each property access makes a new proxy.
    const { increment, busy, busyWith, decode } =
      comlink.wrap<Record<keyof Handlers, (argument: unknown) => unknown>>(worker);
    const remote = { increment, busy, busyWith, decode };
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

function workerpoolPool(size: number): Calling {
  const pool = workerpool.pool(script('workerpool'), {
    minWorkers: size,
    maxWorkers: size,
    workerOpts: { type: 'module' },
  });
  return {
    call: (name, argument, transfer) =>
      pool.exec(name, [argument], transfer && { transfer }) as PromiseLike<unknown>,
    dispose: () => pool.terminate(),
  };
}

async function poolifier(size: number, options: ThreadPoolOptions): Promise<Calling> {
  const pool = new FixedThreadPool(size, script('poolifier'), options);
  await new Promise((resolve) => pool.eventTarget?.addEventListener(PoolEvents.ready, resolve));
  return {
    call: (name, argument, transfer) => pool.execute(argument, name, undefined, transfer),
    dispose: () => pool.destroy(),
  };
}

export const contenders: Record<string, (size: number) => Calling | Promise<Calling>> = {
  framelane,
  'thin front': (size) => thinPool(range(size).map(() => start('thin'))),
  'comlink, round robin': (size) => comlinkPool(size, roundRobin),
  'comlink, first free worker': (size) => comlinkPool(size, firstFree),
  workerpool: workerpoolPool,
  'poolifier-web-worker': (size) => poolifier(size, { workerChoiceStrategy: 'ROUND_ROBIN' }),
  'poolifier-web-worker, task queue': (size) => poolifier(size, { enableTasksQueue: true }),
};
