/** Real tiles behind a slow link. */
import { readFile } from 'node:fs/promises';
import { squaresOf, type Region } from '../../../www/tiles/regions.ts';
import { listen, type Protocol } from '../../harness/loopback.ts';
import { SharedLink } from '../../harness/shared-link.ts';
import { LATENCY, MEGABITS_PER_SECOND } from './plan.ts';

const FIXTURES = new URL('real-world/', import.meta.resolve('@mapbox/mvt-fixtures/package.json'));

/** The region repeats across the world. */
export async function serveTiles(region: Region, protocol: Protocol) {
  const tiles = await Promise.all(
    squaresOf(region).map(({ path }) => readFile(new URL(path, FIXTURES))),
  );
  const link = new SharedLink(LATENCY, (MEGABITS_PER_SECOND * 1000) / 8);
  return listen(protocol, (path, reply) => {
    const [x, y] = path.split('/').slice(2).map(Number);
    link.send(reply, tiles[(y % region.rows) * region.columns + (x % region.columns)]);
  });
}
