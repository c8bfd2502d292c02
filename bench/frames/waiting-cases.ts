/** What a waiting task costs to hold and to drop. These targets are bounds, so no peer runs. */
import { cpu, memoryGrowth, type Meter } from '../harness/meters.ts';
import type { Params } from '../harness/protocol.ts';
import { format, type Section } from '../harness/report.ts';
import type { Case, Session } from '../harness/session.ts';

const ROUNDS = 3;

interface Bound {
  title: string;
  workload: string;
  meter: Meter;
  warmUp: Params[];
  unit: string;
  /** How many of `unit` make one of the meter's. */
  factor: number;
  atMost: number;
}

async function perWaitingTask(session: Session, bound: Bound): Promise<Section | undefined> {
  if (!session.wants('framelane')) return undefined;
  const { title, workload, meter, warmUp, unit, factor, atMost } = bound;
  const sizes = [100_000, 1_000_000].map((size) => session.scale(size));
  const entries = sizes.map((size) => ({
    workload,
    contender: 'framelane',
    warmUp,
    params: { size },
  }));
  const targets = (await session.sample(entries, meter, ROUNDS)).map(({ value }, index) => ({
    label: `${format(sizes[index])} tasks`,
    value: (value * factor) / sizes[index],
    unit: ` ${unit}`,
    atMost,
  }));
  return {
    title,
    caption: `In ${unit} per waiting task: ${meter.name}, median of ${ROUNDS} rounds.`,
    header: ['', ...targets.map(({ label }) => label)],
    rows: [['framelane', ...targets.map(({ value }) => format(value))]],
    targets,
  };
}

export const terminate: Case = (session) =>
  perWaitingTask(session, {
    title: 'terminate()',
    workload: 'terminate',
    meter: cpu(session.engine),
    warmUp: [{ size: session.scale(100_000) }],
    unit: 'ns',
    factor: 1e6,
    atMost: 50,
  });

export const memory: Case = async (session) => {
  if (session.engine !== 'chromium') return undefined;
  return perWaitingTask(session, {
    title: 'Memory',
    workload: 'waiting',
    meter: memoryGrowth,
    // Wasm memory never shrinks, so what a warm-up took would go uncounted.
    warmUp: [],
    unit: 'bytes',
    factor: 1,
    atMost: 100,
  });
};
