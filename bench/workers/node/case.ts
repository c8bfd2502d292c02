import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { median, range } from '../../harness/numbers.ts';
import { format } from '../../harness/report.ts';
import type { Case } from '../../harness/session.ts';
import { WORKERS } from '../plan.ts';

const CONTENDERS = ['framelane', 'piscina', 'tinypool'];
const ROUNDS = 5;

const COLUMNS = [
  { label: 'small calls', workload: 'small', size: 20_000, atLeast: 2 },
  { label: 'calls of 5 ms', workload: 'long', size: 200, atLeast: 1 },
  { label: 'arguments of 500 KB', workload: 'large', size: 600, atLeast: 1 },
];

function sample(contender: string, workload: string, size: number): number {
  const args = [join(import.meta.dirname, 'sample.ts'), contender, workload, String(size)];
  return (1000 * Number(execFileSync(process.execPath, args, { encoding: 'utf8' }))) / size;
}

/** It needs no browser, so it runs with the default one only. */
export const node: Case = (session) => {
  if (session.engine !== 'chromium' || !session.wants('framelane'))
    return Promise.resolve(undefined);
  const costs = COLUMNS.map(({ workload, size }) => {
    const rounds = range(session.quick ? 1 : ROUNDS).map(() =>
      CONTENDERS.map((contender) => sample(contender, workload, session.scale(size))),
    );
    return CONTENDERS.map((_, row) => median(rounds.map((round) => round[row])));
  });
  return Promise.resolve({
    title: `Workers in Node ${process.versions.node}`,
    caption: `In µs per call: elapsed time, median of ${ROUNDS} rounds. Each pool has ${WORKERS} threads, already started.`,
    header: ['', ...COLUMNS.map(({ label }) => label)],
    rows: CONTENDERS.map((name, row) => [name, ...costs.map((column) => format(column[row]))]),
    targets: COLUMNS.map(({ label, atLeast }, column) => {
      const [ours, ...peers] = costs[column];
      return {
        label: `${label}: speed of framelane ÷ the better peer`,
        value: Math.min(...peers) / ours,
        unit: '×',
        atLeast,
      };
    }),
  });
};
