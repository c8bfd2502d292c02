/**
 * Random use of the whole public API, in episodes that each have a seed.
 *
 * SIMULATION_OPERATIONS says how many operations to run, and SIMULATION_SEED where to begin.
 */

import { expect, test } from 'vitest';
import { OPERATIONS_PER_EPISODE, runEpisode } from './simulation/episode.js';
import { range } from './values.js';

const EPISODES_PER_TEST = 200;

const operations = Number(process.env.SIMULATION_OPERATIONS ?? 20_000);
const firstSeed = Number(process.env.SIMULATION_SEED ?? 0);
const seeds = range(Math.ceil(operations / OPERATIONS_PER_EPISODE)).map((n) => firstSeed + n);
const batches = Array.from({ length: Math.ceil(seeds.length / EPISODES_PER_TEST) }, () =>
  seeds.splice(0, EPISODES_PER_TEST),
);

test.for(batches.map((batch) => ({ batch, first: batch[0], last: batch.at(-1) })))(
  'nothing is lost, repeated, out of order or over a limit with seeds $first to $last',
  { timeout: 300_000 },
  async ({ batch }) => {
    const failures = [];
    for (const seed of batch) {
      const [fault] = await runEpisode(seed);
      if (fault) failures.push(`SIMULATION_SEED=${seed} SIMULATION_OPERATIONS=1: ${fault}`);
    }
    expect(failures.length, failures.join('\n')).toBe(0);
  },
);
