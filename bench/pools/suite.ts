/** Pool and `map` beside the other limiters of async work. */
import { compare, type Contender } from '../harness/compare.ts';
import { cpu, memoryGrowth } from '../harness/meters.ts';
import { format } from '../harness/report.ts';
import type { Case, Session, Suite } from '../harness/session.ts';
import { lines } from './lines.ts';
import { CONCURRENCY, GUARDS, type Guard } from './plan.ts';
import { sleeps } from './sleeps.ts';

type Method = 'run' | 'map';

const CONTENDERS: (Contender & { offers: (Method | Guard)[] })[] = [
  { name: 'framelane', role: 'ours', offers: ['run', 'map', ...GUARDS] },
  { name: 'thin front', role: 'floor', offers: ['run', 'map'] },
  { name: 'fastq', role: 'peer', offers: ['run', 'map'] },
  { name: 'p-limit', role: 'peer', offers: ['run', 'map'] },
  { name: 'p-queue', role: 'peer', offers: ['run', 'map', ...GUARDS], limit: 10_000 },
  { name: 'p-map', role: 'peer', offers: ['map', 'signal'] },
  { name: '@supercharge/promise-pool', role: 'peer', offers: ['map', 'timeout'] },
];

const offering = (feature: Method | Guard) =>
  CONTENDERS.filter(({ offers }) => offers.includes(feature));

function common({ engine }: Session, method: Method) {
  return {
    per: 'trivial async job',
    meter: cpu(engine),
    unit: 'ns',
    note: `The concurrency is ${CONCURRENCY}.`,
    contenders: offering(method),
  } as const;
}

/** The targets are Chromium's. Elsewhere, no peer is to be faster. */
function plain(method: Method, speedUpOver: Record<string, number>): Case {
  const column = { label: '100,000 jobs', workload: method, size: 100_000, repeat: 3 };
  return (session) =>
    compare(session, {
      ...common(session, method),
      title: `${method}()`,
      rounds: 9,
      columns: [
        { label: '1,000 jobs', workload: method, size: 1000, repeat: 100 },
        { ...column, ...(session.engine === 'chromium' ? { speedUpOver } : { speedUp: 1 }) },
      ],
    });
}

function guarded(method: Method): Case {
  const columns = GUARDS.map((guard) => ({
    label: `with a ${guard}`,
    workload: `${method} with ${guard}`,
    size: 50_000,
    entrants: offering(guard).map(({ name }) => name),
  }));
  return (session) =>
    compare(session, {
      ...common(session, method),
      title: `${method}() with limits that are never reached`,
      rounds: 3,
      columns,
    });
}

/** Anything kept for each item takes a byte at the least; a tenth of that leaves room for the JIT. */
const CONSTANT_MEMORY = 0.1;

const stream: Case = async (session) => {
  if (session.engine !== 'chromium' || !session.wants('framelane')) return undefined;
  const size = session.scale(10_000_000);
  const entry = {
    workload: 'stream',
    contender: 'framelane',
    warmUp: [{ size: size / 100 }],
    params: { size },
  };
  const [{ value: growth, elapsed }] = await session.sample([entry], memoryGrowth, 1);
  return {
    title: 'An endless generator',
    caption: `The ${memoryGrowth.name}, while one map hands on its results in order.`,
    header: ['', 'items', 'seconds', 'growth in bytes'],
    rows: [['framelane', ...[size, elapsed / 1000, growth].map(format)]],
    targets: [
      { label: 'growth per item', value: growth / size, unit: ' bytes', atMost: CONSTANT_MEMORY },
    ],
  };
};

export const suite: Suite = {
  run: plain('run', { fastq: 1.5 }),
  map: plain('map', { 'p-map': 2.5, fastq: 1.5 }),
  'guarded-run': guarded('run'),
  'guarded-map': guarded('map'),
  stream,
  sleeps,
  lines,
};
