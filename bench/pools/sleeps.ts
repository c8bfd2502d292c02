/**
 * A thousand sleeps, through a sliding window and in chunks. It runs in Node, whose timers are
 * not clamped, and with every contender at once, since they only sleep.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'framelane';
import pMap from 'p-map';
import { expectCount } from '../harness/check.ts';
import { range, seededRandom } from '../harness/numbers.ts';
import { format } from '../harness/report.ts';
import type { Case } from '../harness/session.ts';
import { idealFinish } from '../harness/window.ts';

const COUNT = 1000;
const CONCURRENCIES = [100, 200, 300];

type Strategy = (
  durations: number[],
  job: (duration: number) => Promise<void>,
  concurrency: number,
) => Promise<unknown>;

const strategies: Record<string, Strategy> = {
  framelane: (durations, job, concurrency) =>
    new Pool({ concurrency }).map(durations, job).toArray(),
  'p-map': (durations, job, concurrency) => pMap(durations, job, { concurrency }),
  async 'Promise.all in chunks'(durations, job, concurrency) {
    for (let start = 0; start < durations.length; start += concurrency) {
      await Promise.all(durations.slice(start, start + concurrency).map(job));
    }
  },
};

async function time(strategy: Strategy, durations: number[], concurrency: number): Promise<number> {
  let [running, peak, finished] = [0, 0, 0];
  const job = async (duration: number) => {
    peak = Math.max(peak, ++running);
    await sleep(duration);
    running--;
    finished++;
  };
  const start = performance.now();
  await strategy(durations, job, concurrency);
  expectCount('sleeps finished', finished, durations.length);
  expectCount('most sleeps at once', peak, concurrency);
  return performance.now() - start;
}

export const sleeps: Case = async (session) => {
  const names = Object.keys(strategies).filter((name) => session.wants(name));
  if (names.length === 0) return undefined;
  const random = seededRandom();
  const durations = range(COUNT).map(() => session.scale(500 + Math.round(random() * 1500)));
  const ideal = CONCURRENCIES.map((concurrency) => idealFinish(durations, concurrency));
  const times = await Promise.all(
    names.map((name) =>
      Promise.all(
        CONCURRENCIES.map((concurrency) => time(strategies[name], durations, concurrency)),
      ),
    ),
  );
  const row = (name: string, times: number[]) => [
    name,
    ...times.map((ms) => (ms / 1000).toFixed(2)),
  ];
  const ours = names.includes('framelane') ? times[names.indexOf('framelane')] : [];
  return {
    title: `${format(COUNT)} sleeps of 500 to 2,000 ms`,
    caption: `In seconds to finish, in Node ${process.versions.node}. Every row has the same sleeps.`,
    header: ['', ...CONCURRENCIES.map((concurrency) => `${concurrency} at once`)],
    rows: [...names.map((name, index) => row(name, times[index])), row('ideal window', ideal)],
    targets: ours.map((time, index) => ({
      label: `${CONCURRENCIES[index]} at once: time of framelane ÷ ideal`,
      value: time / ideal[index],
      unit: '×',
      atMost: 1.02,
    })),
  };
};
