/** The real vector tiles of @mapbox/mvt-fixtures: © OpenStreetMap contributors, ODbL. */
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { shuffled } from '../harness/numbers.ts';
import { decode } from './handlers.ts';
import type { TileRecord } from './plan.ts';

const manifest = createRequire(import.meta.url).resolve('@mapbox/mvt-fixtures/package.json');
const FIXTURES = join(dirname(manifest), 'real-world');

/** Shuffled, so that the few that a warm-up takes are of every kind. */
export async function listTiles(): Promise<string[]> {
  const names = await readdir(FIXTURES, { recursive: true });
  return shuffled(names.filter((name) => /\.mvt(\.gz)?$/.test(name)).sort());
}

/** Writes `tiles.bin`, and in `tiles.json` what each tile in it should decode to. */
export async function publishTiles(names: string[], directory: string): Promise<void> {
  const tiles: Uint8Array[] = [];
  const records: TileRecord[] = [];
  for (const name of names) {
    const file = await readFile(join(FIXTURES, name));
    const tile = new Uint8Array(name.endsWith('.gz') ? gunzipSync(file) : file);
    const start = records.at(-1)?.end ?? 0;
    tiles.push(tile);
    records.push({ start, end: start + tile.length, coordinates: decode(tile.buffer).length });
  }
  await writeFile(join(directory, 'tiles.bin'), tiles);
  await writeFile(join(directory, 'tiles.json'), JSON.stringify(records));
}
