/** The ways to put a number on one run of a trial. */
import type { Engine, Page } from '../../scripts/browsers/launch.ts';
import type { Figures, PageApi, Params } from './protocol.ts';

/** Inside `page.evaluate` only. */
declare const bench: PageApi;

export interface Meter {
  /** For captions. */
  name: string;
  /** Whether it needs the finer clock of a cross-origin-isolated page. */
  isolated: boolean;
  /** Runs the page's trial, and adds its own reading to the figures as `value`. */
  read(page: Page, params: Params): Promise<Figures>;
}

/** In milliseconds. */
export const elapsed: Meter = {
  name: 'elapsed time on a cross-origin-isolated page',
  isolated: true,
  async read(page, params) {
    const figures = await page.evaluate((params) => bench.run(params), params);
    return { ...figures, value: figures.elapsed };
  },
};

/** In milliseconds. It includes garbage collection, and ignores the machine's other load. */
const threadTime: Meter = {
  name: 'main-thread CPU',
  isolated: false,
  async read(page, params) {
    await page.cdp('Performance.enable', { timeDomain: 'threadTicks' });
    // Being called and read costs the thread something too. The least of a few empty calls
    // never takes off too much.
    let overhead = Infinity;
    for (let i = 0; i < 3; i++)
      overhead = Math.min(overhead, (await timeScript(page, '({})')).value);
    const figures = await timeScript(page, `bench.run(${JSON.stringify(params)})`);
    await page.cdp('Performance.disable');
    return { ...figures, value: figures.value - overhead };
  },
};

/** Only Chromium reports a thread's CPU time. */
export function cpu(engine: Engine): Meter {
  return engine === 'chromium' ? threadTime : elapsed;
}

/** In bytes. Chromium only. */
export const memoryGrowth: Meter = {
  name: 'growth of the JS heap, array buffers and wasm memory, after garbage collection',
  isolated: false,
  async read(page, params) {
    const before = await readMemory(page);
    const figures = await page.evaluate((params) => bench.run(params), params);
    return { ...figures, value: (await readMemory(page)) - before };
  },
};

/** Through CDP, because WebDriver wraps a call in a large script of its own. */
async function timeScript(page: Page, expression: string): Promise<Figures> {
  type Reply = {
    result: { value: Figures };
    exceptionDetails?: { exception: { description: string } };
  };
  const start = await readThreadTime(page);
  const { result, exceptionDetails } = await page.cdp<Reply>('Runtime.evaluate', {
    expression,
    awaitPromise: true,
    returnByValue: true,
  });
  if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
  return { ...result.value, value: (await readThreadTime(page)) - start };
}

async function readThreadTime(page: Page): Promise<number> {
  type Reply = { metrics: { name: string; value: number }[] };
  const { metrics } = await page.cdp<Reply>('Performance.getMetrics');
  const seconds = metrics.find(({ name }) => name === 'ThreadTime')?.value;
  if (seconds === undefined) throw new Error('this Chromium does not report ThreadTime');
  return seconds * 1000;
}

async function readMemory(page: Page): Promise<number> {
  const wasm = await page.evaluate(() => bench.wasmBytes());
  // The first collection queues finalizers, which let go of more once the page has had a turn.
  await page.cdp('HeapProfiler.collectGarbage');
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
  await page.cdp('HeapProfiler.collectGarbage');
  const heap = await page.cdp<{ usedSize: number; backingStorageSize: number }>(
    'Runtime.getHeapUsage',
  );
  return heap.usedSize + heap.backingStorageSize + wasm;
}
