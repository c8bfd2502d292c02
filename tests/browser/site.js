import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { beforeAll } from 'vitest';
import { serve } from '../../scripts/browsers/serve.ts';
import { root } from '../../scripts/run.mjs';

/** Builds and serves these folders of www/ for a file's tests. Read `url` inside a test. */
export function builtSite(pages, plugins = []) {
  const site = { url: undefined };
  beforeAll(async () => {
    const outDir = await mkdtemp(join(tmpdir(), 'framelane-site-'));
    const www = join(root, 'www');
    const input = pages.map((page) => join(www, page, 'index.html'));
    await build({
      root: www,
      configFile: false,
      logLevel: 'error',
      plugins,
      worker: { format: 'es' },
      build: { outDir, rolldownOptions: { input } },
    });
    const server = await serve(outDir);
    site.url = server.url;
    return () => Promise.all([server.close(), rm(outDir, { recursive: true })]);
  });
  return site;
}
