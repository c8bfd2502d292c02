import { Pool, TaskGroup, TaskManager, WorkerPool, type Task } from 'framelane';
import { WORKERS } from '../../workers/plan.ts';
import type { Decoder } from '../decode.ts';
import { CONNECTIONS } from '../plan.ts';
import { distance, type Camera, type Tile } from '../trip.ts';
import type { CreateLoader } from './loader.ts';

export const framelane: CreateLoader = (stages) => {
  const network = new Pool({ concurrency: CONNECTIONS });
  const create = () => new Worker('framelane.worker.js', { type: 'module' });
  const workers = new WorkerPool<Decoder>({ create, size: WORKERS });
  const frames = new TaskManager({ processLimitTime: 'auto' });
  const decode = (bytes: ArrayBuffer, parent?: Task) =>
    workers.run('decode', [bytes], { parent, transfer: [bytes] });

  let centre: Camera;
  const jobs = new TaskGroup<Tile, void>({
    key: (tile) => tile.key,
    rank: (tile) => distance(tile, centre),
    async run(tile, parent) {
      const bytes = await network.run(({ signal }) => stages.fetch(tile, signal), { parent });
      const coordinates = await decode(bytes, parent);
      await frames.run(() => stages.draw(tile, coordinates), { parent });
    },
  });
  return {
    update(tiles, camera) {
      centre = camera;
      jobs.update(tiles);
    },
    decode,
    dispose: () => [jobs, network, workers, frames].forEach((queue) => queue.dispose()),
  };
};
