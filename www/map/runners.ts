/** Two ways to run the same drawing jobs. This file holds all of the map's use of framelane. */

import { TaskManager, TaskPriority } from 'framelane';
import type { Atlas } from '../atlas/load.ts';
import { LAYERS, type Geometry, type Layer } from './geometry.ts';
import type { Cell } from './grid.ts';
import type { Steps } from './paint.ts';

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

/** Spreads the jobs over frames, the most important first. */
export class ScheduledRunner implements Runner {
  readonly manager = new TaskManager();
  readonly #atlas: Atlas;

  constructor(atlas: Atlas) {
    this.#atlas = atlas;
  }

  run({ layer, cell, draw }: Job): Promise<void> {
    return this.manager.run(() => draw(LAYERS[layer](this.#atlas, cell)), {
      priority: PRIORITIES[layer],
      name: layer,
    });
  }

  terminate(): void {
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
