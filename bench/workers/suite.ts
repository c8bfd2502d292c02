/** WorkerPool beside the other worker libraries, with equal worker counts. */
import { compare, type Contender } from '../harness/compare.ts';
import { elapsed } from '../harness/meters.ts';
import { format } from '../harness/report.ts';
import type { Case, Suite } from '../harness/session.ts';
import { idealFinish } from '../harness/window.ts';
import { node } from './node/case.ts';
import { rendering, urgent } from './rendering-case.ts';
import { LONG, mixedDurations, SHORT, WORKERS } from './plan.ts';
import { listTiles, publishTiles } from './tiles.ts';

const contenders: Contender[] = [
  { name: 'framelane', role: 'ours' },
  { name: 'thin front', role: 'floor' },
  { name: 'comlink, round robin', role: 'peer' },
  { name: 'comlink, first free worker', role: 'peer' },
  { name: 'workerpool', role: 'peer' },
  { name: 'poolifier-web-worker', role: 'peer' },
  { name: 'poolifier-web-worker, task queue', role: 'peer' },
];

const note = `Each pool has ${WORKERS} workers, already started.`;
const common = { per: 'call', meter: elapsed, unit: 'µs', rounds: 7, contenders, note } as const;

/** Latency counts as no worse down to this ratio: waking a thread is that noisy. */
const WITHIN_NOISE = 0.95;

const calls: Case = (session) =>
  compare(session, {
    ...common,
    title: 'Small calls, all at once',
    columns: [
      {
        label: '10,000 calls',
        workload: 'burst',
        size: 10_000,
        warmUp: 3000,
        speedUp: session.engine === 'chromium' ? 6 : 3,
      },
    ],
  });

const latency: Case = (session) =>
  compare(session, {
    ...common,
    title: 'One call at a time',
    columns: [
      { label: 'round trip', workload: 'serial', size: 2000, warmUp: 1000, speedUp: WITHIN_NOISE },
    ],
  });

const mixed: Case = async (session) => {
  const names = contenders.map(({ name }) => name).filter((name) => session.wants(name));
  if (names.length === 0) return undefined;
  const size = session.scale(2000);
  const entries = names.map((contender) => ({
    workload: 'mixed',
    contender,
    warmUp: [{ size: size / 20 }],
    params: { size },
  }));
  const ideal = idealFinish(mixedDurations(size), WORKERS);
  const times = (await session.sample(entries, elapsed, common.rounds)).map(({ value }) => value);
  return {
    title: `A mix of ${SHORT} ms and ${LONG} ms tasks`,
    caption:
      `${format(size)} tasks, one in a hundred long: ${elapsed.name}, median of ${common.rounds} ` +
      `rounds. ${note} A window with no overhead would take ${format(ideal)} ms.`,
    header: ['', 'ms', '÷ ideal'],
    rows: names.map((name, row) => [name, format(times[row]), `${format(times[row] / ideal)}×`]),
    targets: [
      {
        label: 'time of framelane ÷ ideal',
        value: times[names.indexOf('framelane')] / ideal,
        unit: '×',
        atMost: 1.1,
      },
    ],
  };
};

const tiles: Case = async (session) => {
  const names = await listTiles();
  const size = names.length;
  await publishTiles(names.slice(0, session.scale(size)), session.site.directory);
  return compare(session, {
    ...common,
    title: 'Decoding real vector tiles, with transfers',
    per: 'tile',
    note: `${note} Tiles of @mapbox/mvt-fixtures, © OpenStreetMap contributors, ODbL.`,
    columns: [{ label: `${size} tiles`, workload: 'tiles', size, warmUp: 20, speedUp: 1 }],
  });
};

export const suite: Suite = { calls, latency, mixed, tiles, rendering, urgent, node };
