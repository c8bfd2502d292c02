/** Runs the benchmark, and prints its results as Markdown. Progress goes to stderr. */
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { ENGINES, launch, type Page } from '../scripts/browsers/launch.ts';
import { pick } from './harness/check.ts';
import { render } from './harness/report.ts';
import { Session, type Settings, type Suite } from './harness/session.ts';
import { openSite } from './harness/site.ts';

/** Each is a folder: `suite.ts` runs in Node, and `page.ts` in the browser. */
const SUITES: Record<string, () => Promise<{ suite: Suite }>> = {
  frames: () => import('./frames/suite.ts'),
  workers: () => import('./workers/suite.ts'),
  pools: () => import('./pools/suite.ts'),
  network: () => import('./network/suite.ts'),
  maps: () => import('./maps/suite.ts'),
  ecosystem: () => import('./ecosystem/suite.ts'),
  'no-wasm': () => import('./no-wasm/suite.ts'),
  scale: () => import('./scale/suite.ts'),
};

const USAGE = `usage: npm run bench -- [suite | suite/case ...] [options]

  suites            ${Object.keys(SUITES).join(', ')}; all by default
  --browser engine  ${ENGINES.join(', ')}; chromium by default
  --only name       just the contenders whose names begin so; may be repeated
  --quick           a smoke run, whose figures mean nothing
  --no-build        use the package as it was last built`;

interface Selection {
  name: string;
  cases: Suite;
}

async function select(path: string): Promise<Selection> {
  const [name, caseName] = path.split('/');
  const { suite } = await pick(SUITES, name)();
  return { name, cases: caseName ? { [caseName]: pick(suite, caseName) } : suite };
}

async function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      browser: { type: 'string', default: 'chromium' },
      only: { type: 'string', multiple: true, default: [] },
      quick: { type: 'boolean', default: false },
    },
  });
  const engine = pick(Object.fromEntries(ENGINES.map((name) => [name, name])), values.browser);
  const paths = positionals.length > 0 ? positionals : Object.keys(SUITES);
  return { engine, settings: values, selections: await Promise.all(paths.map(select)) };
}

async function describeMachine(page: Page): Promise<string> {
  const version = (await page.driver.getCapabilities()).getBrowserVersion();
  return `${page.engine} ${version} on ${availableParallelism()} cores of ${cpus()[0].model}.`;
}

async function runSuite(page: Page, { name, cases }: Selection, settings: Settings): Promise<void> {
  const site = await openSite(name);
  try {
    const session = new Session(page, site, settings);
    for (const [caseName, measure] of Object.entries(cases)) {
      const start = performance.now();
      const section = await measure(session);
      const seconds = ((performance.now() - start) / 1000).toFixed(1);
      console.error(`${name}/${caseName}: ${section ? `${seconds} s` : 'skipped'}`);
      if (section)
        console.log(`${render(settings.quick ? { ...section, targets: [] } : section)}\n`);
    }
  } finally {
    await site.close();
  }
}

const { engine, settings, selections } = await readArguments().catch((error: Error) => {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(2);
});
const page = await launch(engine);
try {
  console.log(`${await describeMachine(page)}\n`);
  if (settings.quick) console.log('A smoke run: one round, tiny sizes, and no target is judged.\n');
  for (const selection of selections) await runSuite(page, selection, settings);
} finally {
  await page.close();
}
