import type { Job, Task } from 'framelane';
import { loader, network } from './loader.ts';
import type { Tile } from './tile.ts';

const tileOf = (download: Task) => (download.parent as Job<Tile, void> | undefined)?.item;

/** Shows on each tile the stages that only its queues know of. */
export function followStages(): void {
  loader.on('task:enroll', (job) => job.item.show('waiting'));
  loader.on('task:error', (_, job) => job.item.show('failed'));
  network.on('task:start', (download) => tileOf(download)?.show('fetching'));
  network.on('task:retry', (_, download) => tileOf(download)?.show('retrying'));
}
