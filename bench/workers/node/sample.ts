/** Times one contender at one workload, in a process of its own, and prints the milliseconds. */
import { Worker } from 'node:worker_threads';
import { WorkerPool } from 'framelane';
import { Piscina } from 'piscina';
import { Tinypool } from 'tinypool';
import { expectCount, pick } from '../../harness/check.ts';
import { range } from '../../harness/numbers.ts';
import { WORKERS } from '../plan.ts';

type Call = (name: string, argument: unknown) => Promise<unknown>;

const threads = {
  filename: new URL('handlers.ts', import.meta.url).href,
  minThreads: WORKERS,
  maxThreads: WORKERS,
};

const contenders: Record<string, () => Call> = {
  framelane() {
    const create = () => new Worker(new URL('framelane.thread.ts', import.meta.url));
    const pool = new WorkerPool({ create, size: WORKERS });
    return (name, argument) => pool.run(name, [argument]);
  },
  piscina() {
    const pool = new Piscina(threads);
    return (name, argument) => pool.run(argument, { name });
  },
  tinypool() {
    const pool = new Tinypool(threads);
    return (name, argument) => pool.run(argument, { name });
  },
};

/** A handler, its argument and its result. */
const workloads: Record<string, [string, unknown, number]> = {
  small: ['increment', 1, 2],
  long: ['busy', 5, 5],
  large: ['total', new Float64Array(62_500).fill(1), 62_500],
};

const [contender, workload, size] = process.argv.slice(2);
const call = pick(contenders, contender)();
const [name, argument, expected] = pick(workloads, workload);

async function time(calls: number): Promise<number> {
  const start = performance.now();
  const results = await Promise.all(range(calls).map(() => call(name, argument)));
  const elapsed = performance.now() - start;
  expectCount('calls answered', results.filter((result) => result === expected).length, calls);
  return elapsed;
}

// Long enough that a pool which starts threads on demand has them all.
await Promise.all(range(2 * WORKERS).map(() => call('busy', 200)));
await time(Math.ceil(Number(size) / 3));
console.log(await time(Number(size)));
process.exit();
