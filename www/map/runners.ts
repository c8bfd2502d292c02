/** Two ways to run the same drawing jobs. Start here to see how the map uses framelane. */

import { TaskManager, TaskPriority, WorkerPool } from 'framelane';
import type { Atlas } from '../atlas/load.ts';
import { workerName } from './activity.ts';
import { LAYERS, type Geometry, type Layer } from './geometry.ts';
import type { Cell } from './grid.ts';
import type { Steps } from './paint.ts';
import type { Handlers } from './worker.ts';

export const PRIORITIES: Record<Layer, TaskPriority> = {
  coastlines: TaskPriority.CRITICAL,
  detail: TaskPriority.NORMAL,
  labels: TaskPriority.IDLE,
};

export interface Job {
  layer: Layer;
  cell: Cell;
  draw: (geometry: Geometry) => Steps;
}

export interface Runner {
  /** Rejects with an AbortError if the job is terminated. */
  run(job: Job): Promise<void>;
  terminate(): void;
}

/** Workers shape each cell. The main thread paints it, a little in each frame. */
export class ScheduledRunner implements Runner {
  readonly manager = new TaskManager();
  readonly workers: WorkerPool<Handlers>;
  readonly #atlasFolder: string;

  constructor(atlasFolder: string, reportChannel: string) {
    this.#atlasFolder = atlasFolder;
    let started = 0;
    this.workers = new WorkerPool<Handlers>({
      size: 3,
      // A worker's first job waits for the atlas, and a slow network is no reason to replace it.
      grace: 60_000,
      create: () =>
        new Worker(new URL('./worker.ts', import.meta.url), {
          type: 'module',
          name: workerName(reportChannel, started++),
        }),
    });
  }

  async run({ layer, cell, draw }: Job): Promise<void> {
    const options = { priority: PRIORITIES[layer], name: layer };
    const geometry = await this.workers.run(layer, [this.#atlasFolder, cell], options);
    await this.manager.run(() => draw(geometry), options);
  }

  terminate(): void {
    this.workers.terminateAll();
    this.manager.terminateAll();
  }
}

/** Does each job on the spot, as a page without a scheduler would. */
export class UnscheduledRunner implements Runner {
  readonly #atlas: Atlas;

  constructor(atlas: Atlas) {
    this.#atlas = atlas;
  }

  run({ layer, cell, draw }: Job): Promise<void> {
    const steps = draw(LAYERS[layer](this.#atlas, cell));
    while (!steps.next().done);
    return Promise.resolve();
  }

  terminate(): void {
    // Nothing ever waits, so there is nothing to cancel.
  }
}
