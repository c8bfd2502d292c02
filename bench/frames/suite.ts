/** TaskManager beside the other main-thread schedulers. */
import { compare, type Column, type Contender } from '../harness/compare.ts';
import { cpu } from '../harness/meters.ts';
import { format } from '../harness/report.ts';
import type { Case, Session, Suite } from '../harness/session.ts';
import { UNPACED } from './pace.ts';
import { slices } from './slice-cases.ts';
import { memory, terminate } from './waiting-cases.ts';

const MILLION = 1_000_000;

/** The limit for peers that spend a browser task, or a pass over an array, on every task. */
const SLOW = 5000;

/** Only Chromium can tell the time that a manager works from the time that it waits for frames. */
function contenders({ engine }: Session, limits = { mainThreadScheduling: SLOW }): Contender[] {
  const inChromium = engine === 'chromium';
  const pace = inChromium ? '' : UNPACED;
  const all: (Contender | false)[] = [
    { name: `framelane${pace}`, role: 'ours' },
    { name: `thin front${pace}`, role: 'floor' },
    { name: 'React scheduler', role: 'peer' },
    engine !== 'webkit' && { name: 'postTask', role: 'peer', limit: SLOW },
    { name: 'scheduler-polyfill', role: 'peer', limit: SLOW },
    { name: 'main-thread-scheduling', role: 'peer', limit: limits.mainThreadScheduling },
    inChromium && { name: 'linked list', role: 'reference' },
  ];
  return all.filter((contender) => !!contender);
}

function common(session: Session) {
  return {
    per: 'task',
    meter: cpu(session.engine),
    unit: 'ns',
    rounds: 5,
    contenders: contenders(session),
  } as const;
}

function column(workload: string, size: number): Column {
  // Each repeat waits for a frame, which limits how many there is time for.
  const repeat = Math.min(20, Math.ceil(300_000 / size));
  return { label: `${format(size)} tasks`, workload, size, repeat };
}

type Targets = Pick<Column, 'speedUp' | 'floorRatio'>;

/** The targets are Chromium's, for each size. Elsewhere, no peer is to be faster. */
function atEverySize(title: string, workload: string, targets: Targets[]): Case {
  return (session) =>
    compare(session, {
      ...common(session),
      title,
      columns: [1000, 100_000, MILLION].map((size, index) => ({
        ...column(workload, size),
        ...(session.engine === 'chromium' ? targets[index] : { speedUp: 1 }),
      })),
    });
}

const run: Case = (session) =>
  compare(session, {
    ...common(session),
    title: 'run(): a promise for each task',
    columns: [{ ...column('promises', 100_000), speedUp: 1 }],
  });

const steps: Case = (session) =>
  compare(session, {
    ...common(session),
    title: 'Generator steps',
    per: 'step',
    contenders: contenders(session, { mainThreadScheduling: Infinity }),
    columns: [{ ...column('steps', MILLION), label: `${format(MILLION)} steps`, margin: 30 }],
  });

const BACKLOG: Targets = { speedUp: 2.5, floorRatio: 1.1 };

export const suite: Suite = {
  enroll: atEverySize('Enroll and run', 'enroll', [{ speedUp: 1 }, BACKLOG, BACKLOG]),
  cancel: atEverySize('Enroll over three priorities, then cancel in random order', 'cancel', [
    {},
    { speedUp: 3 },
    { speedUp: 2 },
  ]),
  terminate,
  memory,
  run,
  steps,
  slices,
};
