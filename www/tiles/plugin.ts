import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import sirv from 'sirv';
import type { Plugin } from 'vite';
import { REGIONS, squaresOf } from './regions.ts';

const fixtures = createRequire(import.meta.url).resolve('@mapbox/mvt-fixtures/package.json');
const folder = join(dirname(fixtures), 'real-world');

/** Serves and emits the vector tiles as `tiles/data/<region>/<z>-<x>-<y>.mvt`. */
export function vectorTiles(): Plugin {
  return {
    name: 'vector-tiles',
    configureServer(server) {
      server.middlewares.use('/tiles/data', sirv(folder));
    },
    async generateBundle() {
      for (const { path } of REGIONS.flatMap(squaresOf)) {
        const source = await readFile(join(folder, path));
        this.emitFile({ type: 'asset', fileName: `tiles/data/${path}`, source });
      }
    },
  };
}
