/** A map that never rests, with the inspector open on it or not. */
import { Pool, TaskGroup, TaskManager, WorkerPool, type BaseQueue } from 'framelane';
import { showInspector } from 'framelane/inspector';
import { sleep } from '../../www/shared/sleep.ts';
import { expectCount, pick } from '../harness/check.ts';
import { range } from '../harness/numbers.ts';
import type { Workload } from '../harness/protocol.ts';
import { WORKERS } from '../workers/plan.ts';
import type { Decoder } from './decode.ts';
import { BUSY_MAP, LATENCY } from './plan.ts';
import { nextFrame } from './render-loop.ts';
import { distance, tilesInView, type Tile } from './trip.ts';

/** Over a small window it would scroll, and what is out of sight costs less. */
function openInFull(queues: BaseQueue[]) {
  const container = document.body.appendChild(document.createElement('div'));
  container.style.cssText = 'position: fixed; left: 0; bottom: 0; width: 780px; height: 320px';
  return showInspector(queues, { container });
}

const contenders = { 'no inspector': () => undefined, 'inspector open': openInFull };

/** Hosts differ in latency, and the last is so slow that its tiles go stale. */
const LATENCIES = [LATENCY.least, LATENCY.most, 10 * LATENCY.most];

function createQueues() {
  const create = () => new Worker('framelane.worker.js', { type: 'module' });
  return {
    network: new Pool({ name: 'network', concurrency: 'auto' }),
    workers: new WorkerPool<Decoder>({ name: 'workers', create, size: WORKERS }),
    frames: new TaskManager({ name: 'frames' }),
  };
}

function* draw(): Generator<void, void> {
  for (let step = 1; step < BUSY_MAP.steps; step++) yield;
}

/** `size` counts frames. The stages do no work, whose variation would drown what is measured. */
export const busyMap: Workload = (contender) => {
  const { network, workers, frames } = createQueues();
  const camera = { zoom: 13, x: 0, y: 0 };
  let drawn = 0;
  const tiles = new TaskGroup<Tile, void>({
    name: 'tiles',
    key: (tile) => tile.key,
    rank: (tile) => distance(tile, camera),
    async run({ key, x, y }, parent) {
      const host = Math.abs(x + y) % LATENCIES.length;
      const request = { parent, name: `GET ${key}`, partition: `${host}.example.com` };
      await network.run(({ signal }) => sleep(LATENCIES[host], signal), request);
      await workers.run('decode', [new ArrayBuffer(0)], { parent, name: 'decode' });
      await frames.run(draw, { parent, name: `draw ${key}` });
      drawn++;
    },
  });
  const queues = [tiles, network, workers, frames];
  const inspector = pick(contenders, contender)(queues);
  const screen = document.body.appendChild(document.createElement('canvas')).getContext('2d');

  return {
    async run({ size }) {
      drawn = 0;
      for (let frame = 0; frame < size; frame++) {
        await nextFrame();
        camera.x += BUSY_MAP.speed;
        tiles.update(tilesInView(camera));
        screen?.reset();
        screen?.fillRect(frame % 100, 0, 10, 10);
      }
      return { drawn };
    },
    dispose() {
      inspector?.dispose();
      for (const queue of queues) queue.dispose();
    },
  };
};

const BATCH = 500;

/** `size` counts jobs, each of two tasks. No name or host comes twice. */
export const endlessNames: Workload = (contender) => {
  const { network, frames } = createQueues();
  const inspector = pick(contenders, contender)([network, frames]);
  let next = 0;

  return {
    async run({ size }) {
      let done = 0;
      const job = (name: string) =>
        network.run((parent) => frames.run(() => done++, { parent, name }), {
          name,
          partition: name,
        });
      for (let begun = 0; begun < size; begun += BATCH)
        await Promise.all(range(Math.min(BATCH, size - begun)).map(() => job(`job ${next++}`)));
      expectCount('jobs done', done, size);
    },
    dispose: () => inspector?.dispose(),
  };
};
