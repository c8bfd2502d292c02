import {
  Pool,
  TaskGroup,
  TaskManager,
  WorkerPool,
} from 'framelane';
import { create, type Decoder } from './decoder.ts';
import { download } from './network.ts';
import { paint } from './paint.ts';
import type { Tile } from './tile.ts';

const network = new Pool({
  concurrency: 4,
  timeout: 10_000,
  retry: 4,
});
let workers = new WorkerPool<Decoder>({ create });
const frames = new TaskManager({ processLimitTime: 'auto' });

// Whenever the view moves: loader.update(tilesInView)
export const loader = new TaskGroup({
  key: (tile: Tile) => tile.url,
  rank: (tile) => tile.distanceFromCentre,
  concurrency: 8,
  async run(tile, parent) {
    parent.on('error', () => tile.show('failed'));
    const bytes = await network.run(
      ({ signal }) => download(tile, signal),
      { parent },
    );
    tile.show('decoding');
    const shapes = await workers.run('decode', [bytes], {
      parent,
      transfer: [bytes],
    });
    tile.show('drawing');
    await frames.run(() => paint(tile, shapes), { parent });
    tile.show('done');
  },
});
loader.on('task:enroll', (job) => job.item.show('waiting'));

export function reset() {
  loader.terminateAll();
  // A pool whose workers failed to start rests for 30 s.
  workers.dispose();
  workers = new WorkerPool<Decoder>({ create });
}
