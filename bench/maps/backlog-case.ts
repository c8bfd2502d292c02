import { sampleGrid } from '../harness/grid.ts';
import { elapsed } from '../harness/meters.ts';
import type { Figures } from '../harness/protocol.ts';
import { format, type Target } from '../harness/report.ts';
import type { Case } from '../harness/session.ts';
import { TASK_COST } from './plan.ts';

const OURS = 'framelane';
const FLOOR = 'a bare loop';
const PEERS = ['scheduler-polyfill', 'React scheduler', 'main-thread-scheduling', 'postTask'];
const RENDERS = [4, 8, 13.5];
const TASKS = 600;
const ROUNDS = 5;

/** The share of frames, in percent, that may be dropped. */
const SMOOTH = 1;

const droppedShare = ({ dropped, frames }: Figures) => (100 * dropped) / frames;

function judge(render: number, names: string[], results: Figures[]): Target[] {
  const ours = results[names.indexOf(OURS)];
  if (!ours) return [];
  const label = `render ${render} ms`;
  const smoothness = {
    label: `${label}: frames that ${OURS} drops`,
    value: droppedShare(ours),
    unit: '%',
    atMost: SMOOTH,
  };
  const best = results
    .filter((result, row) => PEERS.includes(names[row]) && droppedShare(result) <= SMOOTH)
    .sort((a, b) => a.time - b.time)
    .at(0);
  const use = {
    label: `${label}: spare time that ${OURS} uses`,
    value: (100 * ours.work) / (ours.time * (1 - render / ours.period)),
    unit: '%',
    atLeast: 80,
  };
  const targets = render === RENDERS[0] ? [smoothness, use] : [smoothness];
  if (!best) return targets;
  const speed = {
    label: `${label}: time of ${OURS} ÷ ${names[results.indexOf(best)]}`,
    value: ours.time / best.time,
    unit: '×',
    atMost: 1.03,
  };
  return [...targets, speed];
}

export const auto: Case = async (session) => {
  const names = [OURS, FLOOR, ...PEERS].filter(
    (name) => session.wants(name) && (name !== 'postTask' || session.engine !== 'webkit'),
  );
  if (names.length === 0) return undefined;
  const size = session.scale(TASKS);
  const grid = RENDERS.map((render) =>
    names.map((contender) => ({
      workload: 'backlog',
      contender,
      warmUp: [{ size: Math.ceil(size / 20), render }],
      params: { size, render },
    })),
  );
  const results = await sampleGrid(session, grid, elapsed, ROUNDS);
  const cell = ({ time, dropped, frames }: Figures) =>
    `${format(time)} ms, ${dropped} of ${frames}`;
  return {
    title: "The 'auto' budget beside a render callback",
    caption:
      `Time to finish ${size} tasks of ${TASK_COST.least}–${TASK_COST.most} ms, and frames ` +
      `dropped: median of ${ROUNDS} rounds, on a cross-origin-isolated page. Time is judged against the ` +
      `fastest peer that drops at most ${SMOOTH}% of frames, where there is one.`,
    header: ['', ...RENDERS.map((render) => `render ${render} ms`)],
    rows: names.map((name, row) => [
      name === FLOOR ? `${name} (floor)` : name,
      ...results.map((column) => cell(column[row])),
    ]),
    targets: RENDERS.flatMap((render, index) => judge(render, names, results[index])),
  };
};
