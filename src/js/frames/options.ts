import { fromAnotherCopy } from '../support/copies.js';
import { isObject } from '../support/is-object.js';
import { QUEUE_RULES, type QueueOptions } from '../core/options.js';
import { aPriorityList } from '../core/priorities.js';
import { BaseQueue } from '../queue.js';
import * as is from '../support/validate.js';
import { WORKER_POOL_RULES, type WorkerPoolOptions } from '../workers/host/options.js';
import { WorkerPool } from '../workers/host/worker-pool.js';

/**
 * Something that calls back once per frame, as `window` and an `XRSession` do.
 *
 * @example
 * ```ts
 * import { TaskManager, type FrameSource } from 'framelane';
 *
 * const thirtyHertz: FrameSource = {
 *   requestAnimationFrame: (callback) => +setTimeout(() => callback(performance.now()), 33),
 *   cancelAnimationFrame: (handle) => clearTimeout(handle),
 * };
 * await new TaskManager({ frames: thirtyHertz }).run(() => console.log('in a frame'));
 * ```
 */
export interface FrameSource {
  requestAnimationFrame(callback: (time: number) => void): number;
  cancelAnimationFrame(handle: number): void;
}

/**
 * How a `TaskManager` shares the thread. Every time is in milliseconds.
 *
 * @example
 * ```ts
 * import { TaskManager } from 'framelane';
 *
 * const manager = new TaskManager({ processLimitTime: 5, priorities: ['near', 'far'] });
 * await manager.run(() => console.log('drawn'), { priority: 'near' });
 * ```
 */
export interface TaskManagerOptions<Priority = string> extends QueueOptions {
  /** Most time per frame, out of one slice that all managers share. Default 3. `'auto'`: what the frame has to spare. */
  processLimitTime?: number | 'auto' | undefined;
  /**
   * The most `weight` that starts in one frame: bytes sent to the GPU, say, whose cost no clock sees.
   * Each step is charged its task's weight, and a frame's first step always runs. Default: no limit.
   */
  weightPerFrame?: number | undefined;
  /** Highest first. Default: the five of `TaskPriority`. */
  priorities?: readonly Priority[] | undefined;
  /** A priority passed over for this long gets one turn in every frame. Default 1000; `Infinity` is strict. */
  maxWait?: number | undefined;
  /** Default: the global's frames, and timers where none come. An `XRSession` is a `FrameSource`. */
  frames?: FrameSource | 'manual' | undefined;
  /** Default `'run'`: a hidden page gets about the share of the thread that a visible one does. */
  whenHidden?: 'run' | 'pause' | undefined;
  /** Where worker tasks go. Default: a pool for self-contained functions, started on first use. */
  workers?: WorkerPool<object> | WorkerPoolOptions | undefined;
  /**
   * After each task, lets the code that awaits it run, within the budget, before the next task is
   * chosen. It costs a microtask per task. Default false: that code runs after the slice.
   */
  interleave?: boolean | undefined;
}

/** @internal The options, with their defaults. */
export type Settings = Required<Omit<TaskManagerOptions, keyof QueueOptions>> & QueueOptions;

const budget = is.numeric('"auto", or 0 or more', (limit) => limit >= 0);

function checkWorkers(value: unknown, name: string): unknown {
  if (value instanceof WorkerPool) return value;
  if (isObject(value) && 'terminateAll' in value && !(value instanceof BaseQueue))
    throw fromAnotherCopy(name);
  return is.checked(value, WORKER_POOL_RULES, [], `${name}.`);
}

/** @internal */
export const MANAGER_RULES: is.Rules<TaskManagerOptions> = is.merged(QUEUE_RULES, {
  processLimitTime: (value: unknown, name: string) =>
    value === 'auto' ? value : budget(value, name),
  weightPerFrame: is.positive,
  priorities: aPriorityList,
  maxWait: is.nonNegative,
  frames: is.satisfying(
    '"manual", or have requestAnimationFrame and cancelAnimationFrame',
    (value) =>
      value === 'manual' ||
      value === globalThis ||
      (isObject(value) &&
        typeof value.requestAnimationFrame === 'function' &&
        typeof value.cancelAnimationFrame === 'function'),
  ),
  whenHidden: is.oneOf('run', 'pause'),
  workers: checkWorkers,
  interleave: is.boolean,
});
