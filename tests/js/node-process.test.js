import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 60_000 });

/** The lines that a program printed. One that does not exit by itself is killed, and rejects. */
async function linesOf(program, ...flags) {
  const source = `import { Pool, Task, TaskManager } from 'framelane';
    const HOUR = 3_600_000;
    ${program}`;
  const args = [...flags, '--input-type=module', '--eval', source];
  const options = { cwd: import.meta.dirname, timeout: 50_000 };
  return (await promisify(execFile)(process.execPath, args, options)).stdout.trim().split('\n');
}

test('Node stays for work that waits on a rate, a delay or a retry', async () => {
  const lines = await linesOf(`
    const pool = new Pool({ rate: { limit: 1, per: 30 } });
    pool.run(() => {});
    pool.run(() => console.log('rate'));
    pool.run(() => console.log('delay'), { delay: 100 });
    pool.run(({ attempt }) => (attempt < 2 ? Promise.reject() : console.log('retry')), {
      retry: { attempts: 2, when: () => 200 },
    });`);
  expect(lines).toEqual(['rate', 'delay', 'retry']);
});

test("Node stays for a manager's work, and then exits", async () => {
  expect(await linesOf(`new TaskManager().run(() => console.log('ran'))`)).toEqual(['ran']);
});

test('Node exits when the pool is idle, whatever its timeouts and rates', async () => {
  const lines = await linesOf(`
    const pool = new Pool({ timeout: HOUR, grace: HOUR, rate: { limit: 1, per: HOUR } });
    pool.run(() => console.log('cancelled'), { delay: HOUR, priority: 'idle' });
    console.log(await pool.run(() => new Promise((resolve) => setTimeout(resolve, 10, 'done'))));
    pool.terminate('idle');`);
  expect(lines).toEqual(['done']);
});

test('a cancellation is not an unhandled rejection, but a failure is', async () => {
  const lines = await linesOf(`
    process.on('unhandledRejection', (reason) => console.log(reason.message));
    const pool = new Pool();
    pool.run(() => {});
    pool.map([1], () => {}).toArray();
    pool.terminateAll();
    pool.run(() => Promise.reject(new Error('failure')));`);
  expect(lines).toEqual(['failure']);
});

test('two million items from a generator pass through a heap too small to hold them', async () => {
  const program = `
    function* items() {
      for (let item = 0; item < 2e6; item++) yield { item };
    }
    let count = 0;
    for await (const _ of new Pool().map(items(), async (item) => item)) count++;
    console.log(String(count));`;
  expect(await linesOf(program, '--max-old-space-size=24')).toEqual(['2000000']);
});

test('a map whose iterator is dropped lets go of its items, and closes its source', async () => {
  const program = `
    const pool = new Pool();
    const items = [];
    function* source() {
      try {
        for (;;) {
          const item = {};
          items.push(new WeakRef(item));
          yield item;
        }
      } finally {
        console.log('closed');
      }
    }
    async function readOne() {
      globalThis.iterator = pool.map(source(), () => 1)[Symbol.asyncIterator]();
      await iterator.next();
      await pool.idle();
      globalThis.iterator = undefined;
    }
    await readOne();
    for (let round = 0; round < 4; round++) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      gc();
    }
    console.log(items.length > 1000, items.filter((item) => item.deref()).length, await pool.run(() => 'usable'));`;
  expect(await linesOf(program, '--expose-gc', '--no-warnings')).toEqual([
    'closed',
    'true 0 usable',
  ]);
});

/** Makes `memory` the wasm's own, which the package does not expose. */
const WATCH_MEMORY = `
  let memory;
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...args) {
      super(...args);
      memory = Object.values(this.exports).find((value) => value instanceof WebAssembly.Memory);
    }
  };
  const sizes = new Set();
  const action = () => {};
  async function burst(pool, size) {
    for (let count = 0; count < size; count++) {
      pool.enroll(new Task('normal', action));
      if (count % 1000 === 0) sizes.add(memory.buffer.byteLength);
    }
    await pool.idle();
    return memory.buffer.byteLength;
  }`;

test('a burst takes under twice the wasm memory that it needs, which other queues reuse', async () => {
  const [line] = await linesOf(`${WATCH_MEMORY}
    const pools = [new Pool(), new Pool()];
    const before = await burst(pools[0], 1);
    const [first, second] = [await burst(pools[0], 1e6), await burst(pools[1], 1e6)];
    console.log(JSON.stringify({ first: first - before, second: second - first, growths: sizes.size }));`);
  const { first, second, growths } = JSON.parse(line);
  expect(first).toBeGreaterThan(15e6);
  expect(first).toBeLessThan(32e6);
  expect(second).toBe(0);
  // Each growth can cost a full garbage collection.
  expect(growths).toBeLessThan(20);
});

test('a pool does not hang where only the timers are fake', async () => {
  const lines = await linesOf(`
    globalThis.setTimeout = () => 0;
    const spin = (end) => { while (performance.now() < end); };
    const results = await new Pool().map(Array(20).fill(1), () => spin(performance.now() + 1)).toArray();
    console.log(String(results.length));`);
  expect(lines).toEqual(['20']);
});

test.for([
  [
    'a map of a slow source',
    `pool.map((async function* () {
      for (;;) {
        await 0;
        for (const end = performance.now() + 3; performance.now() < end; );
        yield;
      }
    })(), () => {}, { signal }).toArray()`,
  ],
  ['a map', 'pool.map(endless(), async () => {}, { signal }).toArray()'],
  [
    'an async generator',
    'pool.run(async function* () { for (;;) yield await await await 0; }, { signal })',
  ],
  [
    'a loop that awaits each task',
    '(async () => { for (;;) await pool.run(() => {}, { signal }); })()',
  ],
  [
    'a loop that makes a pool for each',
    '(async () => { for (;;) await new Pool().run(() => {}, { signal }); })()',
  ],
])('a timer can stop %s that never waits', async ([, work]) => {
  const lines = await linesOf(`
    const [pool, signal] = [new Pool(), AbortSignal.timeout(50)];
    function* endless() {
      for (;;) yield;
    }
    await ${work}.catch((error) => console.log(error.name));`);
  expect(lines).toEqual(['TimeoutError']);
});

test('Node stays for a worker task, and exits though the worker lives', async () => {
  const lines = await linesOf(`
    const slow = (n) => new Promise((resolve) => setTimeout(resolve, 100, n * 2));
    globalThis.manager = new TaskManager({ workers: { idleTimeout: HOUR } });
    for (const n of [1, 2]) console.log(await manager.enroll(new Task('worker', slow, n)).promise);`);
  expect(lines).toEqual(['2', '4']);
});

test('a worker pool that is dropped ends its threads', async () => {
  const lines = await linesOf(
    `let ended = false;
    process.on('worker', (worker) => worker.on('exit', () => (ended = true)));
    await new TaskManager({ workers: { idleTimeout: Infinity } }).enroll(new Task('worker', () => {})).promise;
    while (!ended) await new Promise((resolve) => setTimeout(resolve, 10)).then(() => gc());
    console.log('ended');`,
    '--expose-gc',
  );
  expect(lines).toEqual(['ended']);
});
