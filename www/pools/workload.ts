export interface Request {
  id: number;
  /** How long the server takes to answer it. */
  latency: number;
  urgent: boolean;
}

const SEED = 7;
const SIZE = 40;
const URGENT_EVERY = 8;

/** A number in [0, 1) that depends only on `keys`, and not on the order in which it is asked for. */
export function chance(...keys: number[]): number {
  let hash = SEED;
  for (const key of keys) {
    hash = Math.imul(hash + key + 1, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    hash ^= hash >>> 13;
  }
  return (hash >>> 0) / 2 ** 32;
}

/** Most answers are quick and a few are slow, as on a real network. */
export const REQUESTS: readonly Request[] = Array.from({ length: SIZE }, (_, id) => ({
  id,
  latency: 70 + 400 * chance(id) ** 3,
  urgent: (id + 1) % URGENT_EVERY === 0,
}));
