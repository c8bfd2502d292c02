import { compare } from '../harness/compare.ts';
import { cpu } from '../harness/meters.ts';
import type { Case } from '../harness/session.ts';

const VIEW = { size: 10_000, repeat: 50, warmUp: 500_000, floorRatio: 2 };

export const update: Case = (session) =>
  compare(session, {
    title: 'TaskGroup.update() of 10,000 items',
    per: 'item',
    note: 'Each update changes every rank, and replaces 1% of the items.',
    meter: cpu(session.engine),
    unit: 'ns',
    rounds: 5,
    contenders: [
      { name: 'framelane', role: 'ours' },
      { name: 'a bare pass over a Map', role: 'floor' },
      { name: 'thin front', role: 'reference' },
    ],
    columns: [
      { ...VIEW, label: 'keys like "x/y"', workload: 'updateByName' },
      { ...VIEW, label: 'numbers as keys', workload: 'updateByNumber' },
    ],
  });
