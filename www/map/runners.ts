/** Two ways to run the same drawing jobs. Start here to see how the map uses framelane. */

import { Pool, TaskManager, TaskPriority, WorkerPool, type BaseQueue } from 'framelane';
import { loadAtlas, type Atlas } from '../atlas/load.ts';
import { LAYERS, type Geometry, type Layer } from './geometry.ts';
import type { Cell } from './grid.ts';
import type { Steps } from './paint.ts';
import type { Handlers } from './worker.ts';

const PRIORITIES: Record<Layer, TaskPriority> = {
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
  /** Starts afresh after a job has failed. */
  restart(): void;
}

/** Workers shape each cell. The main thread paints it, a little in each frame. */
export class ScheduledRunner implements Runner {
  readonly manager = new TaskManager({ name: 'frames' });
  /** How many cells the workers have shaped. */
  shaped = 0;
  /** Each of its tasks is the parent of a cell's two stages, which follow it when it is cancelled. */
  readonly #cells = new Pool({ name: 'cells', concurrency: Infinity });
  #workers = createWorkers();
  readonly #atlasFolder: string;

  constructor(atlasFolder: string) {
    this.#atlasFolder = atlasFolder;
  }

  get queues(): BaseQueue[] {
    return [this.#cells, this.#workers, this.manager];
  }

  run({ layer, cell, draw }: Job): Promise<void> {
    return this.#cells.run(
      async (parent) => {
        const stage = { parent, name: layer };
        const geometry = await this.#workers.run(layer, [this.#atlasFolder, cell], stage);
        this.shaped++;
        await this.manager.run(() => draw(geometry), stage);
      },
      { priority: PRIORITIES[layer], name: `${layer} ${cell.column},${cell.row}` },
    );
  }

  terminate(): void {
    this.#cells.terminateAll();
  }

  /** A worker asks for the atlas only once. */
  restart(): void {
    this.#workers.dispose();
    this.#workers = createWorkers();
  }
}

function createWorkers(): WorkerPool<Handlers> {
  return new WorkerPool<Handlers>({
    name: 'workers',
    size: 3,
    // A worker's first job waits for the atlas, and a slow network is no reason to replace it.
    grace: 60_000,
    create: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  });
}

/** Does each job on the spot, as a page without a scheduler would. */
export class UnscheduledRunner implements Runner {
  readonly #atlasFolder: string;
  #atlas: Promise<Atlas> | undefined;
  #controller = new AbortController();

  constructor(atlasFolder: string) {
    this.#atlasFolder = atlasFolder;
  }

  /** The main thread needs its own copy of the atlas only if it is to do the workers' part. */
  preload(): void {
    // The first job asks again, and reports what it gets.
    this.#load().catch(() => this.restart());
  }

  async run({ layer, cell, draw }: Job): Promise<void> {
    const { signal } = this.#controller;
    const atlas = await this.#load().finally(() => signal.throwIfAborted());
    const steps = draw(LAYERS[layer](atlas, cell));
    while (!steps.next().done);
  }

  /** Only jobs that wait for the atlas can be cancelled. Once it is in, nothing waits. */
  terminate(): void {
    this.#controller.abort();
    this.#controller = new AbortController();
  }

  restart(): void {
    this.#atlas = undefined;
  }

  #load(): Promise<Atlas> {
    return (this.#atlas ??= loadAtlas(this.#atlasFolder));
  }
}
