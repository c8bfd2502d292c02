export const BUCKETS = 100;
const BUCKET = 50;
/** How far back a worker's lane goes. */
export const HISTORY = BUCKETS * BUCKET;

/** How much of each recent moment was spent working. Its size is the same for any number of calls. */
export class BusyTime {
  /** A ring. */
  private readonly _shares = new Float32Array(BUCKETS);
  private _newest = 0;

  _add(from: number, to: number): void {
    this._advance(to);
    const first = Math.max(Math.floor(from / BUCKET), this._newest - BUCKETS + 1);
    for (let bucket = first; bucket * BUCKET < to; bucket++) {
      const share = Math.min(to / BUCKET, bucket + 1) - Math.max(from / BUCKET, bucket);
      this._shares[bucket % BUCKETS] = (this._shares[bucket % BUCKETS] ?? 0) + share;
    }
  }

  /** Each from 0 to 1, oldest first. */
  _read(now: number): number[] {
    this._advance(now);
    const oldest = (this._newest + 1) % BUCKETS;
    return [...this._shares.subarray(oldest), ...this._shares.subarray(0, oldest)];
  }

  private _advance(now: number): void {
    const newest = Math.floor(now / BUCKET);
    for (let bucket = Math.max(this._newest, newest - BUCKETS) + 1; bucket <= newest; bucket++)
      this._shares[bucket % BUCKETS] = 0;
    this._newest = Math.max(this._newest, newest);
  }
}
