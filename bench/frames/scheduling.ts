/** Highest first. Every contender has at least three priorities. */
export type Level = 0 | 1 | 2;

/** What the workloads ask of a scheduler. */
export interface Scheduling<Handle = unknown> {
  post(action: () => void): void;
  postCancellable(action: () => void, level: Level): Handle;
  cancel(handle: Handle): void;
  run<T>(action: () => T): Promise<T>;
  /** Drives a generator to its end, ready to give way to the browser at every `yield`. */
  iterate(steps: () => Generator<unknown, void>): Promise<void>;
}
