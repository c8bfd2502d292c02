/** The same packages, with the glue that cancels and re-ranks a tile in every stage. */
import PQueue from 'p-queue';
import * as react from 'scheduler';
import { WORKERS } from '../../workers/plan.ts';
import { CONNECTIONS } from '../plan.ts';
import { distance, type Tile } from '../trip.ts';
import type { CreateLoader } from './loader.ts';
import { workerpoolStage } from './workerpool.ts';

interface Job {
  tile: Tile;
  rank: number;
  controller: AbortController;
  /** p-queue throws if asked to re-rank what has started. */
  waitingIn?: PQueue;
}

function enqueue<T>(queue: PQueue, job: Job, action: () => PromiseLike<T>): Promise<T> {
  job.waitingIn = queue;
  const start = () => {
    job.waitingIn = undefined;
    return action();
  };
  return queue.add(start, { id: job.tile.key, priority: -job.rank, signal: job.controller.signal });
}

/** React's scheduler has no ranks, so one callback takes steps from the nearest drawing. */
class Drawings {
  readonly #steps = new Map<Job, Generator>();
  #scheduled = false;

  add(job: Job, steps: Generator): void {
    this.#steps.set(job, steps);
    if (!this.#scheduled)
      react.unstable_scheduleCallback(react.unstable_NormalPriority, this.#work);
    this.#scheduled = true;
  }

  delete(job: Job): void {
    this.#steps.delete(job);
  }

  readonly #work = (): react.FrameCallbackType | undefined => {
    while (this.#steps.size > 0) {
      if (react.unstable_shouldYield()) return this.#work;
      const [job, steps] = [...this.#steps].reduce((a, b) => (b[0].rank < a[0].rank ? b : a));
      if (steps.next().done) this.delete(job);
    }
    this.#scheduled = false;
  };
}

export const careful: CreateLoader = (stages) => {
  const network = new PQueue({ concurrency: CONNECTIONS });
  // workerpool has no ranks either, and cancels a started call by ending its worker.
  const decoding = new PQueue({ concurrency: WORKERS });
  const workers = workerpoolStage();
  const drawings = new Drawings();
  const jobs = new Map<string, Job>();

  async function load(job: Job): Promise<void> {
    const { signal } = job.controller;
    jobs.set(job.tile.key, job);
    try {
      const bytes = await enqueue(network, job, () => stages.fetch(job.tile, signal));
      const coordinates = await enqueue(decoding, job, () => workers.decode(bytes));
      if (!signal.aborted) drawings.add(job, stages.draw(job.tile, coordinates));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  function cancel(job: Job): void {
    jobs.delete(job.tile.key);
    drawings.delete(job);
    job.controller.abort();
  }

  return {
    ...workers,
    update(tiles, camera) {
      // Paused, or a free connection would go to a tile before the nearest one is known.
      network.pause();
      const wanted = new Set(tiles.map(({ key }) => key));
      for (const [key, job] of jobs) if (!wanted.has(key)) cancel(job);
      for (const tile of tiles) {
        const rank = distance(tile, camera);
        const job = jobs.get(tile.key);
        if (!job) {
          void load({ tile, rank, controller: new AbortController() });
        } else if (job.rank !== rank) {
          job.rank = rank;
          job.waitingIn?.setPriority(tile.key, -rank);
        }
      }
      network.start();
    },
  };
};
