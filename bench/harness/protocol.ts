/** What the Node side of a suite and its page agree on. Everything that crosses is JSON. */

export type Figures = Record<string, number>;

export interface Params {
  /** How many tasks, calls or items. */
  size: number;
  /** Runs in a row. Default 1. */
  repeat?: number;
}

/** One contender at one workload. It lives as long as its page, so a warm-up carries over. */
export interface Trial<P extends Params = Params> {
  /** Comes before the runs of a sample, and is not measured. */
  prepare?(params: P): unknown;
  /** The measured part. It throws unless the work really ran. */
  run(params: P): Promise<Figures | void> | void;
  dispose?(): unknown;
}

export type Workload<P extends Params = Params> = (
  contender: string,
) => Trial<P> | Promise<Trial<P>>;

/** The page's global `bench`. */
export interface PageApi {
  open(workload: string, contender: string): Promise<void>;
  prepare(params: Params): Promise<void>;
  /** Adds `elapsed`, in milliseconds, to the trial's own figures. */
  run(params: Params): Promise<Figures>;
  wasmBytes(): Promise<number>;
  close(): Promise<void>;
}
