/** An application that never closes: its queues, a signal and a parent live as long as the page. */

import { Fetcher, Pool, Task, TaskGroup, TaskManager, WorkerTask } from 'framelane';

/** Tasks in each wave: mostly plain ones, and a batch of every dearer kind. */
const PLAIN = 24_000;
const BATCH = 200;

const range = (length: number) => Array.from({ length }, (_, index) => index);

function* inSteps(): Generator<void> {
  yield;
}

export class Workload {
  /** How many tasks have run or been cancelled, and how many queues have been dropped. */
  tasks = 0;
  queues = 0;

  readonly #manager = new TaskManager({ processLimitTime: 12, workers: { size: 1 } });
  readonly #pool = new Pool({
    concurrency: 64,
    partitionConcurrency: 8,
    rate: { limit: 1_000_000, per: 1 },
  });
  readonly #fetcher = new Fetcher({ fetch: () => Promise.resolve(new Response()) });
  readonly #signal = new AbortController().signal;
  readonly #parent = new Task('normal', () => {});
  readonly #group = new TaskGroup({
    key: (id: number) => id,
    rank: (id) => id % 7,
    concurrency: 64,
    run: (_, parent) => this.#pool.run(this.#count, { parent }),
  });

  /** What has to be collected by the end of the round, although `#finished` is still held. */
  readonly #watched = new Map<string, WeakRef<object>[]>();
  readonly #finished: Task[] = [];

  readonly #count = (): void => void this.tasks++;

  async wave(): Promise<void> {
    const [manager, pool] = [this.#manager, this.#pool];
    const goal = this.tasks + PLAIN + 5 * BATCH;
    for (let index = 0; index < PLAIN; index++) {
      (index % 2 ? manager : pool).enroll(new Task('normal', this.#count));
    }
    // Keys and partitions are never used again, so nothing may be remembered of them.
    const ids = range(BATCH).map((index) => goal + index);
    this.#group.update(ids.map((id) => -id));
    this.#group.update(ids);
    await Promise.all([
      ...ids.flatMap((id) => this.#withOptions(id)),
      pool.map(ids, this.#count, { signal: this.#signal }).toArray(),
      this.#withPayloads(),
      ...[0, 1].map(() =>
        this.#fetcher.fetch(`https://host-${goal}.example/`, { signal: this.#signal }),
      ),
    ]);
    await Promise.all([manager.idle(), pool.idle(), this.#group.idle()]);
    if (this.tasks !== goal) throw new Error(`a wave ended at ${this.tasks} tasks, not ${goal}`);
  }

  /** Makes and uses queues of every kind. Half are disposed with work waiting, and half are left. */
  async dropQueues(count: number): Promise<void> {
    const used = range(count).map(async (index) => {
      const queue = this.#usedQueue(index % 3);
      const disposed = index % 2 === 0;
      this.#watch(`a queue that was ${disposed ? 'disposed' : 'left idle'}`, queue);
      if (disposed) queue.dispose();
      await queue.idle();
      this.queues++;
    });
    await Promise.all(used);
  }

  /** The names of whatever should have been collected and has not been. */
  takeKept(): string[] {
    const kept = [...this.#watched].filter(([, all]) => all.some((weak) => weak.deref()));
    this.#watched.clear();
    this.#finished.length = 0;
    return kept.map(([what]) => what);
  }

  /** Three tasks: one that steps, one that is retried, and one that is cancelled. */
  #withOptions(id: number): Promise<void>[] {
    const links = { signal: this.#signal, parent: this.#parent };
    const cancelled = new Task('idle', () => {}).on('abort', this.#count);
    this.#manager.enroll(cancelled, { ...links, delay: 1000 }).abort();
    const failOnce = ({ attempt }: Task) =>
      attempt < 2 ? Promise.reject(new Error('busy')) : Promise.resolve();
    const retry = { attempts: 2, minDelay: 0 };
    return [
      this.#manager.run(inSteps, { ...links, rank: id % 7 }),
      this.#pool.run(failOnce, { ...links, retry, timeout: 600_000, partition: `host ${id}` }),
    ].map((done) => done.then(this.#count));
  }

  /** Tasks whose handles are kept after they end, in every way that a task can. */
  async #withPayloads(): Promise<void> {
    const tasks = [this.#manager, this.#pool].flatMap((queue) =>
      ['done', 'failed', 'cancelled'].map((fate) => {
        const task = queue.enroll(this.#holding(fate), { parent: this.#parent });
        if (fate === 'cancelled') task.abort('stale');
        return task;
      }),
    );
    const argument = this.#watch('the argument of a worker task', [1, 2, 3]);
    tasks.push(this.#manager.enroll(new WorkerTask(lengthOf, argument)));
    this.#finished.push(...tasks);
    await Promise.allSettled(tasks.map((task) => task.promise));
  }

  #holding(fate: string): Task {
    const action = () => (fate === 'failed' ? Promise.reject(FAILURE) : undefined);
    this.#watch(`the action of a ${fate} task`, action);
    return new Task<unknown>('normal', action, this.#watch(`the argument of a ${fate} task`, {}));
  }

  #usedQueue(kind: number): TaskManager | Pool | TaskGroup<number, void> {
    if (kind === 0) {
      const group = new TaskGroup({ key: (id: number) => id, run: () => Promise.resolve() });
      group.update(range(20));
      return group;
    }
    const queue = kind === 1 ? new TaskManager() : new Pool({ timeout: 600_000 });
    for (const rank of range(20)) void queue.run(inSteps, { rank, signal: this.#signal });
    return queue;
  }

  #watch<T extends object>(what: string, value: T): T {
    const all = this.#watched.get(what) ?? [];
    this.#watched.set(what, all);
    all.push(new WeakRef(value));
    return value;
  }
}

/** Made once, because the stack of an error holds on to the function that made it. */
const FAILURE = new Error('failed on purpose');

function lengthOf(list: number[]): number {
  return list.length;
}
