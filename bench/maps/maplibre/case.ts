import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { launch } from '../../../scripts/browsers/launch.ts';
import { regionNamed, toLngLat } from '../../../www/examples/shared/region.ts';
import { sampleGrid } from '../../harness/grid.ts';
import type { Protocol } from '../../harness/loopback.ts';
import { elapsed } from '../../harness/meters.ts';
import { median, range, seededRandom } from '../../harness/numbers.ts';
import { format } from '../../harness/report.ts';
import { Session, type Case } from '../../harness/session.ts';
import { openSite } from '../../harness/site.ts';
import { LATENCY, MEGABITS_PER_SECOND, PAN_TIME, PANS, PLAIN, RANKED, VIEW } from './plan.ts';
import { serveTiles } from './server.ts';

const REGION = regionNamed('Bangkok');
const WORKER = new URL(import.meta.resolve('maplibre-gl/dist/maplibre-gl-worker.mjs'));
const TRIPS = 5;

const COLUMNS = Object.entries(PANS).flatMap(([name, widths]) => [
  { figure: `${name} centre`, label: `pan of ${widths}: centre tile` },
  { figure: `${name} view`, label: `pan of ${widths}: whole view` },
]);

/** Tiles differ in size, so from a single place it would be luck which of them is the centre. */
function startingPlaces(count: number): [number, number][] {
  const random = seededRandom();
  const { x, y, columns, rows, zoom } = REGION;
  return range(count).map(() => toLngLat(x + random() * columns, y + random() * rows, zoom));
}

/** With its own page, to keep MapLibre out of the suite's. */
async function sample(names: string[], protocol: Protocol, quick: boolean) {
  await using stack = new AsyncDisposableStack();
  const server = stack.use(await serveTiles(REGION, protocol));
  const site = stack.adopt(await openSite('maps/maplibre'), (site) => site.close());
  await copyFile(WORKER, join(site.directory, 'maplibre.worker.js'));
  const page = stack.adopt(await launch('chromium'), (page) => page.close());
  const session = new Session(page, site, { quick, only: [] });
  const grid = startingPlaces(quick ? 1 : TRIPS).map((center) => {
    const params = { size: 1, template: `${server.url}/{z}/{x}/{y}`, zoom: REGION.zoom, center };
    return names.map((contender) => ({ workload: 'pans', contender, warmUp: [], params }));
  });
  return await sampleGrid(session, grid, elapsed, 1);
}

export const maplibreOver =
  (protocol: Protocol): Case =>
  async (session) => {
    const names = [PLAIN, RANKED].filter((name) => session.wants(name));
    if (names.length === 0 || session.engine !== 'chromium') return undefined;
    const trips = await sample(names, protocol, session.quick);
    return {
      title: `MapLibre on a slow link, over ${protocol}`,
      caption:
        `In ms from the start of a pan of ${PAN_TIME} ms until the tiles are parsed, median of ` +
        `${TRIPS} trips from seeded places. A view of ${VIEW.width} × ${VIEW.height} loads, and then pans by ` +
        `${Object.values(PANS).join(' and by ')} times its width. The server answers after ` +
        `${LATENCY} ms, shares ${MEGABITS_PER_SECOND} Mbit/s equally among its responses, and ` +
        'stops sending one that is aborted. The style has one layer, and is drawn in few pixels, ' +
        `so that the link is the bottleneck. The tiles of ${REGION.name} in @mapbox/mvt-fixtures, ` +
        '© OpenStreetMap contributors, ODbL, repeat across the map.',
      header: ['', ...COLUMNS.map(({ label }) => label)],
      rows: names.map((name, row) => [
        name,
        ...COLUMNS.map(({ figure }) =>
          format(median(trips.map((trip) => trip[row]?.[figure] ?? NaN))),
        ),
      ]),
      targets: [],
    };
  };
