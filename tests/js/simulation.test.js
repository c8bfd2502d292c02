/**
 * Random use of the whole public API, in episodes that each have a seed. An episode that fails is
 * shrunk, and printed with what happened in it.
 *
 * SIMULATION_OPERATIONS says how many operations to run, and SIMULATION_SEED where to begin.
 * SIMULATION_REPLAY plays one episode instead, as a failure prints it.
 */

import * as fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import {
  episodes,
  OPERATIONS_PER_EPISODE,
  parseEpisode,
  runEpisode,
} from './simulation/episode.js';
import { range } from './values.js';

const EPISODES_PER_TEST = 200;
/** After this, the smallest failure so far is reported. */
const SHRINK_TIME = 15_000;

const operations = Number(process.env.SIMULATION_OPERATIONS ?? 20_000);
const firstSeed = Number(process.env.SIMULATION_SEED ?? 0);
const replay = process.env.SIMULATION_REPLAY;
const seeds = range(Math.ceil(operations / OPERATIONS_PER_EPISODE)).map((n) => firstSeed + n);
const batches = Array.from({ length: Math.ceil(seeds.length / EPISODES_PER_TEST) }, () =>
  seeds.splice(0, EPISODES_PER_TEST),
);

/** Shrinking that runs out of time leaves an episode under way, which needs its virtual time. */
let lastRun;
afterEach(() => lastRun);

async function expectNoFault(episode) {
  const { faults, trace } = await (lastRun = runEpisode(episode));
  if (!faults.length) return;
  expect.fail(`${faults[0]}\n\n${trace}\n\nSIMULATION_REPLAY='${JSON.stringify(episode)}'\n`);
}

test.skipIf(replay).for(batches.map((batch) => ({ batch, first: batch[0], last: batch.at(-1) })))(
  'nothing is lost, repeated, out of order or over a limit with seeds $first to $last',
  { timeout: 300_000 },
  async ({ batch }) => {
    for (const seed of batch) {
      await fc.assert(fc.asyncProperty(episodes, expectNoFault), {
        seed,
        numRuns: 1,
        unbiased: true,
        plugins: [fc.interruptAfterTimeLimit(SHRINK_TIME, { failOnInterrupt: true })],
      });
    }
  },
);

if (replay) test('the replayed episode has no fault', () => expectNoFault(parseEpisode(replay)));
