/** Declared as a method, so that options for one result can stand in for those of any. */
type Discard<T> = { discard(result: T): void }['discard'];

/** Declared as a method, so that a callback may name the type that its handler yields. */
type OnYield = { onYield(value: unknown): void }['onYield'];

/** The options of a task that concern no other task. */
export interface OwnOptions<T = unknown, Priority = string> {
  /** Default: the parent's; else the task's own, which for `run` and `map` is `'normal'`. */
  priority?: Priority | undefined;
  /** Order within a priority: lower first, ties in order of enrolment. Default: the parent's, or 0. */
  rank?: number | undefined;
  /** Shown in errors, overrun reports and traces. */
  name?: string | undefined;
  /** Cancels the task when it aborts. One signal may serve any number of tasks. */
  signal?: AbortSignal | null | undefined;
  /** The task does not start sooner than this after it is enrolled. */
  delay?: number | undefined;
  /** Per attempt, from its start. Rejects with a `TimeoutError` `DOMException`. */
  timeout?: number | undefined;
  /** `retry: 3` means `{ attempts: 3 }`. */
  retry?: number | RetryOptions | undefined;
  /** What the task takes from `maxWeight`, `weightPerFrame` and each weighted rate, at most 1e12. Default 1. */
  weight?: number | undefined;
  /** Counts against `partitionConcurrency`: a host name, say. */
  partition?: string | undefined;
  /** Receives a result that arrives after cancellation or timeout, to free it. */
  discard?: Discard<T> | undefined;
  /** Worker tasks: moved, not copied. Refused together with `retry`. */
  transfer?: Transferable[] | undefined;
  /** Worker tasks: gets each value that the handler yields, in order, before the result. */
  onYield?: OnYield | undefined;
  /** Worker tasks: equal keys run in the same worker. */
  affinity?: string | number | undefined;
}

/**
 * How a task is tried again after it fails or times out.
 *
 * @example
 * ```ts
 * import { Pool, type RetryOptions } from 'framelane';
 *
 * const retry: RetryOptions = { attempts: 5, minDelay: 10, when: (error) => error === 'busy' };
 * await new Pool({ retry }).run((task) => (task.attempt < 3 ? Promise.reject('busy') : 'served'));
 * ```
 */
export interface RetryOptions {
  /** Tries in all, the first included. */
  attempts: number;
  /** The first back-off, before jitter. Default 100. */
  minDelay?: number | undefined;
  /** Caps the back-off, jitter included. Default: 30,000, or `minDelay` if that is more. */
  maxDelay?: number | undefined;
  /** How much longer each back-off is than the last. Default 2. */
  factor?: number | undefined;
  /** Default `'full'`: anywhere from 0 to the back-off. */
  jitter?: 'full' | 'equal' | 'decorrelated' | 'none' | undefined;
  /**
   * false: give up. A number: wait that long instead (Retry-After). A promise is awaited; meanwhile
   * the task holds no slot, and can be cancelled.
   */
  when?:
    | ((error: unknown, attempt: number) => boolean | number | PromiseLike<boolean | number>)
    | undefined;
}
