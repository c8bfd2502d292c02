import { sampleGrid } from '../harness/grid.ts';
import { cpu } from '../harness/meters.ts';
import { format } from '../harness/report.ts';
import type { Case } from '../harness/session.ts';

const [OURS, FLOOR, PEER] = ['framelane', 'thin front', 'OpenLayers PriorityQueue'];
const ROUNDS = 3;
const REPEAT = 20;

/** Growth counts as linear up to this cost per job: ten times the jobs outgrow a CPU cache. */
const LINEAR = 2;

export const rerank: Case = async (session) => {
  const names = [OURS, FLOOR, PEER].filter((name) => session.wants(name));
  if (names.length === 0) return undefined;
  const meter = cpu(session.engine);
  const sizes = [10_000, 100_000].map((size) => session.scale(size));
  const warmUp = [{ size: sizes[0], repeat: REPEAT }];
  const grid = names.map((contender) =>
    sizes.map((size) => ({
      workload: 'rerank',
      contender,
      warmUp,
      params: { size, repeat: REPEAT },
    })),
  );
  const figures = await sampleGrid(session, grid, meter, ROUNDS);
  const perJob = (name: string, column: number) =>
    (figures[names.indexOf(name)]?.[column].value * 1e6) / (sizes[column] * REPEAT);
  const labels = sizes.map((size) => `${format(size)} jobs`);
  return {
    title: 'Re-ranking every waiting job, then taking the first',
    caption:
      `In ns per waiting job: ${meter.name}, median of ${ROUNDS} rounds of ${REPEAT} jumps of ` +
      'the view. TaskGroup.rerank() stands beside reprioritize().',
    header: ['', ...labels],
    rows: names.map((name) => [
      name === FLOOR ? `${name} (floor)` : name,
      ...sizes.map((_, column) => format(perJob(name, column))),
    ]),
    targets: [
      {
        label: `${labels[0]}: speed of ${OURS} ÷ ${PEER}`,
        value: perJob(PEER, 0) / perJob(OURS, 0),
        unit: '×',
        atLeast: 1,
      },
      {
        label: `cost per job at ${labels[1]} ÷ ${labels[0]}`,
        value: perJob(OURS, 1) / perJob(OURS, 0),
        unit: '×',
        atMost: LINEAR,
      },
    ],
  };
};
