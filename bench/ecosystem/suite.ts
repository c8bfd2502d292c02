/** The other ways in: a cold import, the standard `postTask`, Rust, and many at once. */
import { compare, type Contender } from '../harness/compare.ts';
import { cpu, elapsed } from '../harness/meters.ts';
import type { Figures } from '../harness/protocol.ts';
import { format } from '../harness/report.ts';
import type { Case, Session, Suite } from '../harness/session.ts';
import { busyPage } from './busy-page-case.ts';
import { publishCrate, publishPackage } from './publish.ts';

const START_UP_ROUNDS = 15;

/** The limit for peers that spend a browser task on every task. */
const SLOW = 20_000;

const startUp: Case = async (session) => {
  if (!session.wants('framelane')) return undefined;
  await publishPackage(session.site.directory);
  const entries = ['framelane', 'thin front'].map((contender) => ({
    workload: 'startUp',
    contender,
    warmUp: [],
    params: { size: 1 },
  }));
  const [ours, floor] = await session.sample(entries, elapsed, START_UP_ROUNDS);
  const cells = ({ importing, enrolling, total }: Figures) =>
    [importing, enrolling, total].map(format);
  return {
    title: 'Start-up',
    caption:
      `In ms: ${elapsed.name}, median of ${START_UP_ROUNDS} fresh pages. The minified package is ` +
      'imported from memory. The first construction decodes and compiles its wasm.',
    header: ['', 'import', 'construct and enroll', 'in all'],
    rows: [
      ['framelane', ...cells(ours)],
      ['thin front (floor)', ...cells(floor)],
    ],
    targets: [
      { label: 'import to first enrolled task', value: ours.total, unit: ' ms', atMost: 5 },
    ],
  };
};

function common({ engine }: Session) {
  const note = engine === 'chromium' ? '' : 'Elapsed time includes the wait between frames.';
  return { per: 'task', meter: cpu(engine), unit: 'ns', rounds: 3, note } as const;
}

const postTask: Case = (session) => {
  const contenders: Contender[] = [
    { name: 'framelane/post-task', role: 'ours' },
    { name: 'postTask', role: 'peer', limit: SLOW },
    { name: 'scheduler-polyfill', role: 'peer', limit: SLOW },
  ];
  const speedUp = session.engine === 'chromium' ? 5 : undefined;
  const column = { size: 100_000, warmUp: 20_000, speedUp };
  return compare(session, {
    ...common(session),
    title: 'The standard postTask',
    contenders: contenders.filter(({ name }) => name !== 'postTask' || session.engine !== 'webkit'),
    columns: [
      { ...column, label: '100,000 tasks', workload: 'post' },
      { ...column, label: 'under one TaskSignal', workload: 'postWithSignal' },
    ],
  });
};

const rust: Case = async (session) => {
  const contenders: Contender[] = [
    { name: 'framelane', role: 'ours' },
    { name: 'spawn_local', role: 'peer' },
  ];
  if (!contenders.some(({ name }) => session.wants(name))) return undefined;
  publishCrate(session.site.directory);
  const settings = common(session);
  return compare(session, {
    ...settings,
    title: 'The Rust API',
    per: 'task or step',
    note: `spawn_local runs in microtasks, with no budget, priority or cancellation. ${settings.note}`,
    contenders,
    columns: [
      { label: '100,000 closures', workload: 'closures', size: 100_000, repeat: 3 },
      { label: '100,000 futures', workload: 'futures', size: 100_000, repeat: 3 },
      { label: '100,000 yields of one future', workload: 'steps', size: 100_000, repeat: 3 },
    ],
  });
};

export const suite: Suite = {
  'busy-page': busyPage,
  'start-up': startUp,
  'post-task': postTask,
  rust,
};
