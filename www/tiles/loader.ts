import {
  TaskGroup,
  TaskManager,
  WorkerPool,
} from 'framelane';
import { Fetcher } from 'framelane/fetch';
import { create, type Decoder } from './decoder.ts';
import { simulated } from './network.ts';
import { paint } from './paint.ts';
import type { Tile } from './tile.ts';

export const network = new Fetcher({
  name: 'network',
  timeout: 10_000,
  fetch: simulated, // as slow as the sliders say
});
export const workers = new WorkerPool<Decoder>({
  name: 'workers',
  create,
});
export const frames = new TaskManager({
  name: 'frames',
  processLimitTime: 'auto',
});

// As the view moves: loader.update(tilesInView)
export const loader = new TaskGroup({
  name: 'tiles',
  key: (tile: Tile) => tile.name,
  rank: (tile) => tile.distanceFromCentre,
  concurrency: 12,
  async run(tile, parent) {
    const reply = await network.fetch(tile.url, {
      parent,
    });
    const bytes = await reply.arrayBuffer();
    tile.show('decoding');
    const shapes = await workers.run('decode', [bytes], {
      name: 'decode',
      parent,
      transfer: [bytes],
    });
    tile.show('drawing');
    await frames.run(() => paint(tile, shapes), {
      name: `paint ${tile.name}`,
      parent,
    });
    tile.show('done');
  },
});
