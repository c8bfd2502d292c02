/** TaskManager beside the other main-thread schedulers. */
import { compare, type Column, type Contender } from '../harness/compare.ts';
import { cpu } from '../harness/meters.ts';
import { format } from '../harness/report.ts';
import type { Case, Session, Suite } from '../harness/session.ts';
import { slices } from './slice-cases.ts';
import { memory, terminate } from './waiting-cases.ts';

const MILLION = 1_000_000;

/** The limit for peers that spend a browser task, or a pass over an array, on every task. */
const SLOW = 5000;

function contenders({ engine }: Session, limits = { mainThreadScheduling: SLOW }): Contender[] {
  const all: Contender[] = [
    { name: 'framelane', role: 'ours' },
    { name: 'React scheduler', role: 'peer' },
    { name: 'postTask', role: 'peer', limit: SLOW },
    { name: 'scheduler-polyfill', role: 'peer', limit: SLOW },
    { name: 'main-thread-scheduling', role: 'peer', limit: limits.mainThreadScheduling },
    { name: 'linked list', role: 'reference' },
  ];
  return all.filter(({ name }) => name !== 'postTask' || engine !== 'webkit');
}

function common(session: Session) {
  const waits = 'Elapsed time includes the wait between frames, so targets apply only in Chromium.';
  return {
    per: 'task',
    meter: cpu(session.engine),
    unit: 'ns',
    rounds: 3,
    contenders: contenders(session),
    note: session.engine === 'chromium' ? '' : waits,
  } as const;
}

function column(session: Session, workload: string, size: number, speedUp?: number): Column {
  return {
    label: `${format(size)} tasks`,
    workload,
    size,
    // Each repeat waits for a frame, which limits how many there is time for.
    repeat: Math.min(20, Math.ceil(300_000 / size)),
    speedUp: session.engine === 'chromium' ? speedUp : undefined,
  };
}

function atEverySize(title: string, workload: string, speedUp: number): Case {
  return (session) =>
    compare(session, {
      ...common(session),
      title,
      columns: [
        column(session, workload, 1000),
        column(session, workload, 100_000, speedUp),
        column(session, workload, MILLION, speedUp),
      ],
    });
}

const run: Case = (session) =>
  compare(session, {
    ...common(session),
    title: 'run(): a promise for each task',
    columns: [column(session, 'promises', 100_000, 1)],
  });

const steps: Case = (session) =>
  compare(session, {
    ...common(session),
    title: 'Generator steps',
    per: 'step',
    contenders: contenders(session, { mainThreadScheduling: Infinity }),
    columns: [{ ...column(session, 'steps', MILLION, 1), label: `${format(MILLION)} steps` }],
  });

export const suite: Suite = {
  enroll: atEverySize('Enroll and run', 'enroll', 3),
  cancel: atEverySize('Enroll over three priorities, then cancel in random order', 'cancel', 2.5),
  terminate,
  memory,
  run,
  steps,
  slices,
};
