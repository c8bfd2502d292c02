/** Whether slices keep to the default budget, and use it. */
import { elapsed } from '../harness/meters.ts';
import { format } from '../harness/report.ts';
import type { Case, Entry } from '../harness/session.ts';
import type { SliceParams } from './slices.ts';

const BUDGET = 3;
const LEAST_USE = 2;

/** In milliseconds. */
const COSTS = [0.001, 0.01, 0.1, 0.3, 1];
const RENDERS = [0, 5];

/** Milliseconds of tasks in a sample: some sixty slices. */
const WORK = 180;
const WARM_UP = 30;

export const slices: Case = async (session) => {
  if (!session.wants('framelane')) return undefined;
  const work = session.quick ? WARM_UP : WORK;
  const entries = RENDERS.flatMap((render) =>
    COSTS.map((cost): Entry<SliceParams> => {
      const lasting = (time: number) => ({ size: Math.ceil(time / cost), cost, render });
      return {
        workload: 'slices',
        contender: 'framelane',
        warmUp: [lasting(WARM_UP)],
        params: lasting(work),
      };
    }),
  );
  // An ordinary page, since its coarse clock is what the budget has to work with.
  // One round will do: each sample is a distribution already.
  const figures = await session.sample(entries, { ...elapsed, isolated: false }, 1);
  const { step } = figures[0];
  return {
    title: 'Slice length',
    caption: `In ms, with the default budget of ${BUDGET} ms, on a clock that steps by ${step} ms.`,
    header: ['task', 'render callback', 'slices', 'median', '95th percentile'],
    rows: entries.map(({ params }, index) => [
      `${format(params.cost * 1000)} µs`,
      params.render > 0 ? `${params.render} ms` : 'none',
      ...[figures[index].count, figures[index].median, figures[index].p95].map(format),
    ]),
    targets: [
      {
        label: 'highest 95th percentile ÷ (budget + clock step)',
        value: Math.max(...figures.map(({ p95 }) => p95)) / (BUDGET + step),
        unit: '×',
        atMost: 1,
      },
      {
        label: `lowest median ÷ ${LEAST_USE} ms`,
        value: Math.min(...figures.map(({ median }) => median)) / LEAST_USE,
        unit: '×',
        atLeast: 1,
      },
    ],
  };
};
