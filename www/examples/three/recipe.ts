import { TaskGroup, TaskManager, WorkerPool } from 'framelane';
import type { Vector3, WebGLRenderer } from 'three';
import { network } from '../shared/network.ts';
import type { Tile } from './tile.ts';
import type { handlers } from './worker.ts';

const create = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
const workers = new WorkerPool<typeof handlers>({ create });
const uploads = new TaskManager({ weightPerFrame: 2 * 2 ** 20, whenHidden: 'pause' });

/** Whenever the view moves, call `update` with the tiles in view that have no texture. */
export const createLoader = (renderer: WebGLRenderer, centre: Vector3) =>
  new TaskGroup({
    key: (tile: Tile) => tile.url,
    rank: (tile) => tile.position.distanceTo(centre),
    async run(tile, parent) {
      const bytes = await (await network.fetch(tile.url, { parent })).arrayBuffer();
      const image = await workers.run('paint', [bytes], { parent, transfer: [bytes] });
      const upload = () => renderer.initTexture(tile.setImage(image));
      await uploads.run(upload, { parent, weight: image.data.byteLength });
    },
  });
