/** Runs the workload in Chromium, round after round, and fails if anything is lost or kept. */

import { build } from 'esbuild';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { launch, type Page } from '../browsers/launch.ts';
import { serve } from '../browsers/serve.ts';
import { CONDITIONS } from './conditions.ts';
import type { Census } from './page.ts';

/** Totals. A cycle is one round in each condition, and the first cycle is the warm-up. */
const FULL = { tasks: 50_000_000, queues: 10_000, cycles: 5 };
const QUICK = { tasks: 1_000_000, queues: 1200, cycles: 3 };

/** Growth after the warm-up. Compiled code moves the heap a little, and wasm grows by pages. */
const ALLOWED_GROWTH = { heap: 512 * 1024, wasm: 128 * 1024 };

interface Sample extends Census {
  heap: number;
}

const kibibytes = (bytes: number) => `${Math.round(bytes / 1024)} KiB`;

async function writeSite(directory: string): Promise<void> {
  const entry = fileURLToPath(new URL('page.ts', import.meta.url));
  await build({ entryPoints: [entry], bundle: true, format: 'esm', outdir: directory });
  const html = '<!doctype html><title>Soak</title><script type="module" src="page.js"></script>';
  await writeFile(join(directory, 'index.html'), html);
}

async function measure(page: Page): Promise<Sample> {
  // Finalizers run between collections, and what they let go of is taken by the next.
  for (let pass = 0; pass < 3; pass++) {
    await page.cdp('HeapProfiler.collectGarbage');
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
  }
  const { usedSize } = await page.cdp<{ usedSize: number }>('Runtime.getHeapUsage');
  return { heap: usedSize, ...(await page.evaluate(() => window.soak.census())) };
}

/** Returns what went wrong. */
async function soak(page: Page, { tasks, queues, cycles }: typeof FULL): Promise<string[]> {
  const conditions = Object.entries(CONDITIONS);
  const queuesPerRound = Math.ceil(queues / cycles / conditions.length);
  const samples: Sample[] = [];
  for (let cycle = 0; cycle < cycles; cycle++) {
    for (const [name, { share, impose }] of conditions) {
      const size = { tasks: (share * tasks) / cycles, queues: queuesPerRound };
      await page.evaluate((size) => window.soak.begin(size), size);
      await impose(page, () => page.evaluate(() => window.soak.finish()));
      const sample = await measure(page);
      samples.push(sample);
      console.log(
        `${process.uptime().toFixed(1).padStart(5)} s  ${name.padEnd(10)} ` +
          `${sample.tasks} tasks, ${sample.queues} queues: ` +
          `heap ${kibibytes(sample.heap)}, wasm ${kibibytes(sample.wasm)}`,
      );
    }
  }
  const problems = [...new Set(samples.flatMap((sample) => sample.problems))];
  for (const memory of ['heap', 'wasm'] as const) {
    const sizes = samples.map((sample) => sample[memory]);
    const warmUp = sizes.splice(0, conditions.length);
    const growth = Math.max(...sizes) - Math.max(...warmUp);
    if (growth > ALLOWED_GROWTH[memory]) problems.push(`${memory} grew by ${kibibytes(growth)}`);
  }
  return problems;
}

const { values: flags } = parseArgs({
  options: { quick: { type: 'boolean' }, 'no-build': { type: 'boolean' } },
});
const site = await mkdtemp(join(tmpdir(), 'framelane-soak-'));
await writeSite(site);
const server = await serve(site);
let page;
try {
  page = await launch('chromium');
  await page.goto(server.url);
  const problems = await soak(page, flags.quick ? QUICK : FULL);
  console.log(problems.join('\n') || 'Memory is flat, and nothing was lost or kept.');
  process.exitCode = problems.length ? 1 : 0;
} finally {
  await page?.close();
  await server.close();
  await rm(site, { recursive: true });
}
