/** Seeded inputs and summary statistics, for Node and the page alike. */

import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** By nearest rank, so the answer is always a value that was measured. */
export function percentile(values: readonly number[], percent: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 50);
}

/** Numbers in [0, 1): the same for every contender and run. */
export function seededRandom(seed = 123_456_789): () => number {
  const generator = mersenne(seed);
  return () => uniformFloat64(generator);
}

export function shuffled<T>(values: readonly T[]): T[] {
  const random = seededRandom();
  const result: T[] = [];
  for (const value of values) {
    const place = Math.floor(random() * (result.length + 1));
    result.push(place < result.length ? result[place] : value);
    result[place] = value;
  }
  return result;
}
