import { sampleGrid } from '../harness/grid.ts';
import { elapsed } from '../harness/meters.ts';
import { sum } from '../harness/numbers.ts';
import { format } from '../harness/report.ts';
import type { Case } from '../harness/session.ts';
import { WORKERS } from '../workers/plan.ts';
import { listTiles, publishTiles } from '../workers/tiles.ts';
import { CONNECTIONS, GESTURE, LATENCY, RENDER } from './plan.ts';

const [OURS, PLAIN, CAREFUL] = ['framelane', 'the stack, plain', 'the stack, with glue'];
const SEEDS = [314_159_265, 271_828_182, 161_803_398];
const GESTURES = 5;

/** The largest set of neighbouring tiles among the fixtures. */
const REGION = 'nepal';

const COLUMNS = {
  time: 'last move to complete view, ms',
  dropped: 'frames dropped',
  requests: 'wasted requests',
  decodings: 'wasted decodings',
  drawings: 'wasted drawings',
};

export const tiles: Case = async (session) => {
  const names = [OURS, PLAIN, CAREFUL].filter((name) => session.wants(name));
  if (names.length === 0) return undefined;
  const files = (await listTiles()).filter((name) => name.startsWith(REGION));
  await publishTiles(files.slice(0, session.scale(files.length)), session.site.directory);

  const size = session.scale(GESTURES);
  const seeds = SEEDS.slice(0, session.scale(SEEDS.length));
  const grid = seeds.map((seed) =>
    names.map((contender) => ({
      workload: 'replay',
      contender,
      warmUp: [],
      params: { size, seed },
    })),
  );
  const trips = await sampleGrid(session, grid, elapsed, 1);
  const mean = (name: string, figure: string) =>
    sum(trips.map((trip) => trip[names.indexOf(name)]?.[figure] ?? NaN)) / trips.length;
  const speedUp = (peer: string, atLeast: number) => ({
    label: `time of ${peer} ÷ ${OURS}`,
    value: mean(peer, 'time') / mean(OURS, 'time'),
    unit: '×',
    atLeast,
  });

  return {
    title: 'Panning and zooming over real tiles',
    caption:
      `Mean of ${seeds.length} seeded trips, each of ${size} pans and zooms of ${GESTURE} ms, ` +
      `beside a render callback of ${RENDER} ms. Tiles come over ${CONNECTIONS} simulated ` +
      `connections in ${LATENCY.least}–${LATENCY.most} ms, are decoded in ${WORKERS} workers, and ` +
      `are built into paths, by framelane with an 'auto' budget. The stack is p-queue, workerpool ` +
      'and React scheduler: plain as in their basic usage, or with glue that cancels and re-ranks ' +
      'in every stage. Work is wasted if it was started but did not end in a tile drawn while in ' +
      `view. ${files.length} tiles of @mapbox/mvt-fixtures, © OpenStreetMap contributors, ODbL, ` +
      'repeat across the map.',
    header: ['', ...Object.values(COLUMNS)],
    rows: names.map((name) => [
      name,
      ...Object.keys(COLUMNS).map((figure) => format(mean(name, figure))),
    ]),
    targets: [
      speedUp(PLAIN, 2),
      speedUp(CAREFUL, 1),
      {
        label: `frames dropped by ${OURS} − ${CAREFUL}`,
        value: mean(OURS, 'dropped') - mean(CAREFUL, 'dropped'),
        unit: '',
        atMost: 0,
      },
    ],
  };
};
