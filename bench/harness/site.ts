/** A suite's page, bundled as an application would ship it, on loopback. */
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { builtinModules } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { serve } from '../../scripts/browsers/serve.ts';

const HTML = `<!doctype html>
<title>framelane benchmark</title>
<link rel="icon" href="data:,">
<script type="module" src="page.js"></script>`;

const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export interface Site {
  /** A case may add the files that its page fetches. */
  directory: string;
  url(isolated: boolean): string;
  close(): Promise<void>;
}

/** Bundles the suite's `page.ts`, and each `*.worker.ts` beside it. */
export async function openSite(suite: string): Promise<Site> {
  const directory = await mkdtemp(join(tmpdir(), 'framelane-bench-'));
  await build({
    absWorkingDir: fileURLToPath(new URL(`../${suite}`, import.meta.url)),
    entryPoints: ['./page.ts', './*.worker.ts'],
    outdir: directory,
    bundle: true,
    format: 'esm',
    // In a browser bundle this also selects the production builds of the peers.
    minify: true,
    // Some peers name Node's modules, on paths that a browser never takes.
    external: [...builtinModules],
    logOverride: { 'empty-glob': 'silent' },
  });
  await writeFile(join(directory, 'index.html'), HTML);
  const plain = await serve(directory);
  const isolated = await serve(directory, { headers: ISOLATION });
  return {
    directory,
    url: (isolate) => (isolate ? isolated : plain).url,
    async close() {
      await Promise.all([plain.close(), isolated.close()]);
      await rm(directory, { recursive: true });
    },
  };
}
