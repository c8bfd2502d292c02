/** Whether costs per task stay flat up to a million, and whether mass cancellation is the jank. */
import { sampleGrid } from '../harness/grid.ts';
import { cpu, elapsed, memoryGrowth, type Meter } from '../harness/meters.ts';
import { format, type Section } from '../harness/report.ts';
import type { Case, Session, Suite } from '../harness/session.ts';
import { FEATURES, OBSERVERS, type Feature } from './plan.ts';

const SIZES = [100_000, 1_000_000];
const ROUNDS = 3;
/** Each is one short burst, which a single collection can double. */
const TERMINATE_ROUNDS = 7;
const FRAME = 16;

interface Growth {
  title: string;
  /** What the figures are. */
  caption: string;
  workload: string;
  meter: Meter;
  /** How many of the caption's unit make one of the meter's. */
  factor: number;
  rounds: number;
  /** The sizes of the runs that come first. */
  warmUp: number[];
  /** The most that a cost per task may grow and still count as flat. */
  flat: number;
}

async function measureGrowth(session: Session, growth: Growth): Promise<Section | undefined> {
  if (!session.wants('framelane')) return undefined;
  const { title, caption, workload, meter, factor, rounds, warmUp, flat } = growth;
  const features = Object.keys(FEATURES) as Feature[];
  const sizes = SIZES.map((size) => session.scale(size));
  const grid = features.map((feature) =>
    sizes.map((size) => ({
      workload,
      contender: 'framelane',
      warmUp: warmUp.map((size) => ({ feature, size: session.scale(size) })),
      params: { feature, size },
    })),
  );
  const results = (await sampleGrid(session, grid, meter, rounds)).map((row, index) => {
    const [small, large] = row.map(({ value }, column) => (value * factor) / sizes[column]);
    return { label: FEATURES[features[index]], small, large, ratio: large / small };
  });
  return {
    title,
    caption,
    header: ['', ...sizes.map((size) => `${format(size)} tasks`), 'ratio'],
    rows: results.map(({ label, small, large, ratio }) => [
      label,
      format(small),
      format(large),
      `${format(ratio)}×`,
    ]),
    targets: results.map(({ label, ratio }) => ({ label, value: ratio, unit: '×', atMost: flat })),
  };
}

const time: Case = (session) => {
  const meter = cpu(session.engine);
  return measureGrowth(session, {
    title: 'Time per task, at scale',
    caption: `In ns per task: ${meter.name}, median of ${ROUNDS} rounds.`,
    workload: 'complete',
    meter,
    factor: 1e6,
    rounds: ROUNDS,
    warmUp: [20_000, 20_000],
    // Caches and the garbage collector charge for a larger heap, whatever the algorithm.
    flat: 1.5,
  });
};

const memory: Case = async (session) => {
  if (session.engine !== 'chromium') return undefined;
  return measureGrowth(session, {
    title: 'Memory per task, at scale',
    caption: `In bytes per task, before any has ended: ${memoryGrowth.name}, one run.`,
    workload: 'hold',
    meter: memoryGrowth,
    factor: 1,
    rounds: 1,
    // One task takes the fixed costs. Wasm memory never shrinks, so more would go uncounted.
    warmUp: [1],
    flat: 1.25,
  });
};

const terminate: Case = async (session) => {
  if (!session.wants('framelane')) return undefined;
  const size = session.scale(100_000);
  const grid = ['framelane', 'thin front', 'platform'].map((contender) =>
    OBSERVERS.map((observer) => ({
      workload: 'terminate',
      contender,
      warmUp: [{ observer, size: size / 10 }],
      params: { observer, size },
    })),
  );
  const figures = await sampleGrid(session, grid, elapsed, TERMINATE_ROUNDS);
  const [ours, floor, platform] = figures.map((row) => row.map(({ value }) => value));
  return {
    title: `terminate() of ${format(size)} observed tasks`,
    caption:
      `In ms until every observer has heard: ${elapsed.name}, median of ${TERMINATE_ROUNDS} rounds. The ` +
      'platform alone rejects as many promises, calls as many functions, or aborts as many controllers.',
    header: ['', ...OBSERVERS],
    rows: [
      ['framelane', ...ours.map(format)],
      ['thin front (floor)', ...floor.map(format)],
      ['the platform alone (reference)', ...platform.map(format)],
    ],
    targets: OBSERVERS.map((observer, column) => ({
      label: `${observer}: time of framelane − the platform alone`,
      value: ours[column] - platform[column],
      unit: ' ms',
      atMost: FRAME,
    })),
  };
};

/** What the engine keeps for a task without options. */
const NODE_BYTES = 16;

const leftovers: Case = async (session) => {
  if (session.engine !== 'chromium' || !session.wants('framelane')) return undefined;
  const [tasks, maps] = [session.scale(5_000_000), session.scale(1000)];
  const entry = (workload: string, size: number, before: number) => ({
    workload,
    contender: 'framelane',
    warmUp: [{ size: before }],
    params: { size },
  });
  const entries = [
    entry('burst', tasks, 1),
    entry('burst', tasks, tasks),
    entry('dropped', maps, 100),
  ];
  const [first, second, dropped] = await session.sample(entries, memoryGrowth, 1);
  const rows = [
    {
      label: `per task of a burst of ${format(tasks)}`,
      value: first.value / tasks,
      atMost: 2 * NODE_BYTES,
    },
    {
      label: 'per task of a second burst, in another queue',
      value: second.value / tasks,
      atMost: 1,
    },
    // Less than one of the 64 items that it held.
    {
      label: 'per map iterator that was read once and dropped',
      value: dropped.value / maps,
      atMost: 1000,
    },
  ];
  return {
    title: 'Memory that stays',
    caption: `In bytes, once the queue is idle: ${memoryGrowth.name}, one run.`,
    header: ['', 'bytes'],
    rows: rows.map(({ label, value }) => [label, format(value)]),
    targets: rows.map((row) => ({ ...row, unit: ' bytes' })),
  };
};

export const suite: Suite = { time, memory, leftovers, terminate };
