/** Calls beside a renderer, which keeps the page from answering its worker. */
import { expectCount, pick } from '../harness/check.ts';
import { range } from '../harness/numbers.ts';
import type { Trial, Workload } from '../harness/protocol.ts';
import { measureFramePeriod, whileRendering } from '../maps/render-loop.ts';
import { type Calling, contenders } from './contenders.ts';
import { type RenderingParams, WORKERS_BESIDE_RENDERER } from './plan.ts';

/** About a vector tile. */
const BUFFER_LENGTH = 8192;

/** `measure` prepares a run, and returns what makes it and gives its `time`. */
function besideRenderer(
  measure: (pool: Calling, params: RenderingParams) => () => Promise<number>,
): Workload<RenderingParams> {
  return async (contender): Promise<Trial<RenderingParams>> => {
    const pool = await pick(contenders, contender)(WORKERS_BESIDE_RENDERER);
    await pool.call('busy', 0);
    const period = await measureFramePeriod();
    return {
      run: async (params) => ({
        period,
        ...(await whileRendering(period, params.render, measure(pool, params))),
      }),
      dispose: () => pool.dispose(),
    };
  };
}

export const rendering = besideRenderer(({ call }, { size, duration, moves }) => {
  const buffers = range(moves ? size : 0).map(
    () => new Float64Array(BUFFER_LENGTH).fill(duration, 0, 1).buffer,
  );
  return async () => {
    const start = performance.now();
    const results = await Promise.all(
      moves
        ? buffers.map((buffer) => call('busyWith', buffer, [buffer]))
        : range(size).map(() => call('busy', duration)),
    );
    const time = performance.now() - start;
    expectCount('calls answered', results.filter((result) => result === duration).length, size);
    return time;
  };
});

/** The longest that one of several urgent calls takes to be answered, behind a backlog. */
export const urgent = besideRenderer(({ call, urgent = call }, { size, duration }) => async () => {
  const backlog = Promise.all(range(size).map(() => call('busy', duration)));
  let longest = 0;
  for (let count = 0; count < 8; count++) {
    await new Promise((resolve) => setTimeout(resolve, (size * duration) / 30 + count));
    const start = performance.now();
    await urgent('busy', 0);
    longest = Math.max(longest, performance.now() - start);
  }
  await backlog;
  return longest;
});
