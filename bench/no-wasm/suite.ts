/** The engine as JavaScript. It has a page of its own, so that no other has to parse it. */
import { compare } from '../harness/compare.ts';
import { cpu } from '../harness/meters.ts';
import type { Case, Suite } from '../harness/session.ts';

/** Only Chromium can tell the time that a manager works from the time that it waits for frames. */
const enroll: Case = async (session) => {
  if (session.engine !== 'chromium') return undefined;
  return compare(session, {
    title: 'Enroll and run, without WebAssembly',
    per: 'task',
    meter: cpu(session.engine),
    unit: 'ns',
    rounds: 5,
    contenders: [
      { name: 'framelane/no-wasm', role: 'ours' },
      { name: 'framelane', role: 'reference' },
      { name: 'React scheduler', role: 'peer' },
    ],
    columns: [{ label: '100,000 tasks', workload: 'enroll', size: 100_000, repeat: 3, speedUp: 1 }],
  });
};

export const suite: Suite = { enroll };
