/**
 * What a pool and its workers say to each other. A worker has one batch at a time and runs it in
 * order, so calls are known by their position and need no ids.
 */

/** Opens every message, so that the application can use the same worker for its own. */
export const TAG = 'framelane';

export const enum Kind {
  Run,
  Cancel,
  Ready,
  Report,
  Fatal,
}

/** The name of an exposed handler, or the source of a function. */
export type Handler = string | [source: string];

export type ToWorker =
  /** `calls` holds a `Handler` and its arguments for each call. */
  | [tag: typeof TAG, kind: Kind.Run, calls: unknown[]]
  | [tag: typeof TAG, kind: Kind.Cancel, position: number];

export type FromWorker =
  /** The worker holds the Web Lock `lock` for as long as it lives. */
  | [tag: typeof TAG, kind: Kind.Ready, lock: string | undefined]
  /**
   * `outcomes` holds `failed` and a value for each of the next calls, which took `elapsed`.
   * The worker keeps the `kept` calls after those, and will not start the rest.
   */
  | [tag: typeof TAG, kind: Kind.Report, outcomes: unknown[], elapsed: number, kept: number]
  /** The worker is past use, and that has `hit` the next calls. It will not start the rest. */
  | [tag: typeof TAG, kind: Kind.Fatal, message: string, hit: number, uncaught?: unknown];

export function isMessage(data: unknown): boolean {
  return Array.isArray(data) && data[0] === TAG;
}

/** Ends each message about a function that could not run on its own. */
export const USE_EXPOSE =
  'put the function in a worker file, pass it to expose() from "framelane/worker", and call it by name';
