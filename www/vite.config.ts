import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { defineConfig } from 'vite';
import { atlas } from './atlas/plugin.ts';
import { vectorTiles } from './tiles/plugin.ts';

const root = import.meta.dirname;

const pages = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((path) => basename(path) === 'index.html' && !path.startsWith('dist'))
  .map((path) => join(root, path));

export default defineConfig({
  root,
  base: './',
  appType: 'mpa',
  plugins: [atlas(), vectorTiles()],
  worker: { format: 'es' },
  build: {
    // MapLibre GL alone is over 1 MB, and only its example loads it.
    chunkSizeWarningLimit: 1500,
    rolldownOptions: { input: pages, checks: { pluginTimings: false } },
  },
});
