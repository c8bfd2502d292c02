import { expectCount, expectIncrements, pick } from '../harness/check.ts';
import { range, sum } from '../harness/numbers.ts';
import { serveWorkloads } from '../harness/page.ts';
import type { Trial, Workload } from '../harness/protocol.ts';
import { contenders, type Calling } from './contenders.ts';
import { mixedDurations, WORKERS, type TileRecord } from './plan.ts';
import { rendering, urgent } from './rendering.ts';

/** Long enough, in milliseconds, that a pool which starts workers on demand wants them all. */
const ROUSING = 10;

function onStartedPool(trial: (call: Calling['call']) => Trial | Promise<Trial>): Workload {
  return async (contender) => {
    const pool = await pick(contenders, contender)(WORKERS);
    await Promise.all(range(2 * WORKERS).map(() => pool.call('busy', ROUSING)));
    return { ...(await trial(pool.call)), dispose: () => pool.dispose() };
  };
}

const burst = onStartedPool((call) => ({
  async run({ size }) {
    expectIncrements(await Promise.all(range(size).map((value) => call('increment', value))), size);
  },
}));

const serial = onStartedPool((call) => ({
  async run({ size }) {
    let value = 0;
    for (let i = 0; i < size; i++) value = (await call('increment', value)) as number;
    expectCount('calls answered', value, size);
  },
}));

const mixed = onStartedPool((call) => ({
  async run({ size }) {
    const durations = mixedDurations(size);
    const results = await Promise.all(durations.map((duration) => call('busy', duration)));
    expectCount('milliseconds of work done', sum(results as number[]), sum(durations));
  },
}));

const tiles = onStartedPool(async (call) => {
  const records = (await (await fetch('tiles.json')).json()) as TileRecord[];
  const bytes = await (await fetch('tiles.bin')).arrayBuffer();
  let buffers: ArrayBuffer[] = [];
  return {
    prepare({ size }) {
      buffers = records.slice(0, size).map(({ start, end }) => bytes.slice(start, end));
    },
    async run({ size }) {
      const results = await Promise.all(buffers.map((tile) => call('decode', tile, [tile])));
      const right = records.filter(
        ({ coordinates }, index) =>
          (results[index] as Int16Array | undefined)?.length === coordinates,
      );
      expectCount('tiles decoded', right.length, size);
      expectCount('bytes not moved', sum(buffers.map((tile) => tile.byteLength)), 0);
    },
  };
});

serveWorkloads({ burst, serial, mixed, tiles, rendering, urgent });
