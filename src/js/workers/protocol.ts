/**
 * What a pool and its workers say to each other. The calls of a worker are numbered from 1.
 *
 * A worker _lapses_ when a call has been slow: it will start none of those that it has been sent. The
 * number of its lapses so far is its _epoch_, by which it also knows those that were still on their way.
 */

/** Opens every message, so that the application can use the same worker for its own. */
export const TAG = 'framelane';

export const enum Kind {
  Run,
  Cancel,
  Lapse,
  SetUp,
  Ready,
  Journal,
  Report,
  Yield,
  Dropped,
  Returned,
  Lapsed,
  IsSetUp,
  Fatal,
}

/** What the pool wants to hear of a call, besides its outcome. They stand below its number of arguments. */
export const enum Wants {
  Start = 1,
  Yields = 2,
}

export const WANTS_BITS = 2;

/** Stands for no call. */
export const NO_CALL = 0;

/** The name of an exposed handler, or the source of a function. */
export type Handler = string | [source: string];

type Message<K extends Kind, Fields extends unknown[]> = [typeof TAG, K, ...Fields];

/**
 * For each call from number `first` on, `calls` holds its `Handler` or 0 for the last again, the
 * number of its arguments, and those. Strings and arrays are what is dear to clone. They go behind
 * the call `follows`, or last. Others may come to wait behind one that `isWatched`.
 */
export type Run = Message<
  Kind.Run,
  [
    first: number,
    calls: unknown[],
    follows: number,
    epoch: number,
    isWatched: boolean,
    transfer?: Transferable[],
  ]
>;

export type ToWorker =
  | Run
  | Message<Kind.Cancel, [calls: number[]]>
  /** The pool has taken back the calls of that epoch. */
  | Message<Kind.Lapse, [epoch: number]>
  | Message<Kind.SetUp, [name: string, args: unknown[]]>;

/**
 * `outcomes` holds the number of each call that has ended, negated if it failed, and a value. The
 * call `starting` is about to start. `written` is by the worker's clock.
 */
export type Report = Message<
  Kind.Report,
  [outcomes: unknown[], starting: number, elapsed: number, written: number]
>;

/** The worker is past use, and will start no more. `running` is the call that this has hit, if any. It is
 * missing where the worker cannot tell which calls are sound. */
export type Fatal = Message<
  Kind.Fatal,
  [message: string, running: number | undefined, uncaught?: unknown]
>;

export type FromWorker =
  /** The worker holds the Web Lock `lock` for as long as it lives. */
  | Message<Kind.Ready, [lock: string | undefined]>
  /** From now on its progress goes to this port, as `Entry` messages, or to none. */
  | Message<Kind.Journal, [journal?: MessagePort]>
  | Report
  | Message<Kind.Yield, [call: number, value: unknown]>
  /** These were cancelled in time. */
  | Message<Kind.Dropped, [calls: number[]]>
  /** A call that it will not start, with the buffers that were moved to it. */
  | Message<Kind.Returned, [call: number, args: unknown[], transfer: Transferable[]]>
  | Message<Kind.Lapsed, [running: number]>
  /** The oldest set-up that it had yet to answer has succeeded. A failure is `Fatal`. */
  | Message<Kind.IsSetUp, []>
  | Fatal;

/** Written before each call, which may yet not start. */
export type Entry =
  /** That call is next, or the journal has ended. Any earlier outcome is in a report. */
  | [next: number]
  /** How the last call ended. The next is the one with the following number. */
  | [failed: boolean, value: unknown]
  /** Short for `[false, value]`. Node would turn `undefined` into `null`. */
  | Exclude<Primitive, undefined>;

export type Primitive = string | number | bigint | boolean | null | undefined;

export function isMessage(data: unknown): boolean {
  return Array.isArray(data) && data[0] === TAG;
}

/** Ends each message about a function that could not run on its own. */
export const USE_EXPOSE =
  'put the function in a worker file, pass it to expose() from "framelane/worker", and call it by name';
