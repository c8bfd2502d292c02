/** Each package at its plainest: a tile is asked for once, and goes through in its turn. */
import PQueue from 'p-queue';
import * as react from 'scheduler';
import { CONNECTIONS } from '../plan.ts';
import type { Tile } from '../trip.ts';
import type { CreateLoader } from './loader.ts';
import { workerpoolStage } from './workerpool.ts';

export const plain: CreateLoader = (stages) => {
  const network = new PQueue({ concurrency: CONNECTIONS });
  const workers = workerpoolStage();
  const requested = new Set<string>();

  async function load(tile: Tile): Promise<void> {
    requested.add(tile.key);
    const coordinates = await workers.decode(await network.add(() => stages.fetch(tile)));
    react.unstable_scheduleCallback(react.unstable_NormalPriority, () => {
      Array.from(stages.draw(tile, coordinates));
    });
  }

  return {
    ...workers,
    update(tiles) {
      for (const tile of tiles) if (!requested.has(tile.key)) void load(tile);
    },
  };
};
