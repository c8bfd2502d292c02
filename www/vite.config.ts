import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { defineConfig } from 'vite';
import { atlas } from './atlas/plugin.ts';

const root = import.meta.dirname;

const pages = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((path) => basename(path) === 'index.html' && !path.startsWith('dist'))
  .map((path) => join(root, path));

export default defineConfig({
  root,
  base: './',
  appType: 'mpa',
  plugins: [atlas()],
  worker: { format: 'es' },
  build: { rolldownOptions: { input: pages, checks: { pluginTimings: false } } },
});
