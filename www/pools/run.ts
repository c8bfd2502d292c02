import { Pool, type PoolOptions, type RetryOptions, type Task } from 'framelane';
import * as recipes from './recipes/index.ts';
import { Server } from './server.ts';
import { REQUESTS, type Request } from './workload.ts';

export interface Strategy {
  title: string;
  summary: string;
  recipe: keyof typeof recipes;
  jitter?: RetryOptions['jitter'];
}

export interface Settings {
  concurrency: number;
  failureRate: number;
}

/** What a recipe has to work with. */
export interface Scene extends Pick<RetryOptions, 'jitter'> {
  Pool: new (options: PoolOptions) => Pool<string>;
  requests: readonly Request[];
  send: (request: Request, task: Task) => Promise<void>;
  signal: AbortSignal;
  concurrency: number;
}

/** One pass of the workload under one strategy, against a server of its own. */
export class Run {
  readonly server: Server;
  readonly #controller = new AbortController();
  #duration: number | undefined;

  constructor(
    { recipe, jitter }: Strategy,
    { concurrency, failureRate }: Settings,
    kind: Scene['Pool'] = Pool,
  ) {
    const server = (this.server = new Server(failureRate));
    const { signal } = this.#controller;
    const send: Scene['send'] = (request, task) => server.send(request, task.attempt);
    recipes[recipe]({ Pool: kind, requests: REQUESTS, send, signal, concurrency, jitter }).then(
      () => (this.#duration = server.now),
      (error: unknown) => {
        if (!signal.aborted) reportError(error);
      },
    );
  }

  get finished(): boolean {
    return this.#duration !== undefined;
  }

  get elapsed(): number {
    return this.#duration ?? this.server.now;
  }

  get peakLoad(): number {
    return Math.max(0, ...this.server.loads.map(({ load }) => load));
  }

  get served(): number {
    return this.server.calls.filter(({ outcome }) => outcome === 'served').length;
  }

  /** When each urgent request was served. One that failed or was refused has no entry. */
  get urgentTimes(): number[] {
    return this.server.calls
      .filter(({ request, outcome }) => request.urgent && outcome === 'served')
      .flatMap(({ end }) => end ?? []);
  }

  cancel(): void {
    this.#controller.abort();
  }
}
