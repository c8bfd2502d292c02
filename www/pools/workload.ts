import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

export interface Request {
  id: number;
  name: string;
  /** How long the server takes to answer it. */
  latency: number;
  urgent: boolean;
}

const SEED = 7;
const SIZE = 40;
const URGENT_EVERY = 8;

/** A number in [0, 1) that depends only on `keys`, and not on the order in which it is asked for. */
export function chance(...keys: number[]): number {
  // Each key seeds a generator together with a number from the one before.
  const generator = keys.reduce((last, key) => mersenne(last.next() ^ key), mersenne(SEED));
  return uniformFloat64(generator);
}

/** Most answers are quick and a few are slow, as on a real network. */
export const REQUESTS: readonly Request[] = Array.from({ length: SIZE }, (_, id) => ({
  id,
  name: `request ${id + 1}`,
  latency: 70 + 400 * chance(id) ** 3,
  urgent: (id + 1) % URGENT_EVERY === 0,
}));
