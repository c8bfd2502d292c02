import type { Core } from './core/core.js';
import type { QueueEvents, QueueStatus } from './core/events.js';
import type { TaskReport } from './core/inspect.js';
import type { Emitter } from './support/listeners.js';
import * as is from './support/validate.js';
import type { Listed } from './task/names.js';
import { aTask, type TaskOptions } from './task/options.js';
import { Task } from './task/task.js';

// Safari lacks it, and what TypeScript makes of `using` throws without it. Other compilers fall back
// on this same symbol.
if (!Symbol.dispose) Reflect.set(Symbol, 'dispose', Symbol.for('Symbol.dispose'));

/**
 * What every queue can do with the tasks that it holds, a `TaskGroup` included.
 *
 * @example
 * ```ts
 * import { Pool, TaskGroup, type BaseQueue } from 'framelane';
 *
 * const queues: BaseQueue[] = [new Pool(), new TaskGroup({ key: String, run: async () => {} })];
 * for (const queue of queues) queue.dispose();
 * ```
 */
export abstract class BaseQueue<
  Priority extends string = string,
  Member extends Task = Task,
> implements Emitter<QueueEvents<Member>> {
  /** @internal */ abstract readonly _core: Core;

  /** The `name` option that it was made with. */
  get name(): string | undefined {
    return this._core._name;
  }

  /** One row per priority, highest first. */
  get status(): QueueStatus[] {
    return this._core._status();
  }

  /** Whether `pause` is in force. */
  get paused(): boolean {
    return this._core._paused;
  }

  /** Whether `dispose` has been called, after which adding work throws. */
  get disposed(): boolean {
    return this._core._disposed;
  }

  /** @internal Vue makes proxies only of objects without one. */
  get [Symbol.toStringTag](): string {
    return 'Queue';
  }

  /** Calls `listener` each time that `event` happens. */
  on<E extends keyof QueueEvents>(
    event: E,
    listener: (...args: QueueEvents<Member>[E]) => void,
  ): this {
    this._core._listen()._add(event, listener, false);
    return this;
  }

  /** Calls `listener` the next time that `event` happens. */
  once<E extends keyof QueueEvents>(
    event: E,
    listener: (...args: QueueEvents<Member>[E]) => void,
  ): this {
    this._core._listen()._add(event, listener, true);
    return this;
  }

  /** Removes a listener that `on` or `once` added. */
  off<E extends keyof QueueEvents>(
    event: E,
    listener: (...args: QueueEvents<Member>[E]) => void,
  ): this {
    this._core._listen()._remove(event, listener);
    return this;
  }

  /**
   * Running tasks, then waiting ones in the order of their turns, each with what it waits for. It changes
   * nothing, and takes no longer for a longer backlog. The default `limit` is 100.
   */
  inspect(options: { limit?: number | undefined } = {}): TaskReport[] {
    const { limit = 100 } = is.checked<typeof options>(options, { limit: is.count });
    return this._core._inspect(limit);
  }

  /** Resolves when nothing waits or runs. */
  idle(): Promise<void> {
    return this._core._idle();
  }

  /** Cancels a task in O(1). Does nothing if it has settled. */
  cancel<K extends Task>(task: K, reason?: unknown): K {
    if (!(task instanceof Task)) aTask(task, 'task');
    // Through its own core, the way to the engine does not wait for the task to come from memory.
    const core = this._core;
    if (task._queue !== core || !core._drop(task, reason)) task.abort(reason);
    return task;
  }

  /** Cancels every waiting and running task of that priority. The queue stays usable. */
  terminate<Given extends string>(priority: Listed<Given, Priority>): void {
    this._core._priorities._laneOf(priority);
    this._core._terminate(priority);
  }

  /** Cancels every waiting and running task. The queue stays usable. */
  terminateAll(): void {
    this._core._terminate();
  }

  /** Starts nothing more until `resume`. Generators stop at their next `yield`. */
  pause(): void {
    this._core._setPaused(true);
  }

  /** Undoes `pause`. */
  resume(): void {
    this._core._setPaused(false);
  }

  /** Cancels everything and frees every timer, listener and worker. */
  dispose(): void {
    this._core._dispose();
  }

  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}

/**
 * What `TaskManager`, `Pool` and `WorkerPool` have in common.
 *
 * @example
 * ```ts
 * import { Pool, Task, TaskManager, type Queue } from 'framelane';
 *
 * const queues: Queue[] = [new TaskManager(), new Pool()];
 * for (const queue of queues) queue.enroll(new Task('idle', () => console.log('stale')));
 * for (const queue of queues) queue.terminate('idle');
 * ```
 */
export interface Queue extends BaseQueue {
  /**
   * Adds a task. Its action never runs during this call.
   * Throws on a non-Task, an unknown priority or a used task.
   */
  enroll<K extends Task>(task: K, options?: TaskOptions<Awaited<K['promise']>>): K;
}
