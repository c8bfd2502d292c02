import { cpu, memoryGrowth } from '../harness/meters.ts';
import { format } from '../harness/report.ts';
import type { Case } from '../harness/session.ts';
import { BUSY_MAP } from './plan.ts';

const NAMES = ['no inspector', 'inspector open'];
const FRAMES = 180;
const JOBS = 100_000;
const ROUNDS = 7;

export const inspector: Case = async (session) => {
  // Only Chromium reports a thread's time, style and layout included, and its memory.
  if (session.engine !== 'chromium' || !NAMES.some((name) => session.wants(name))) return undefined;
  const entries = (workload: string, warmUp: number, size: number) =>
    NAMES.map((contender) => ({
      workload,
      contender,
      warmUp: [{ size: session.scale(warmUp) }],
      params: { size: session.scale(size) },
    }));
  const times = await session.sample(entries('busyMap', 120, FRAMES), cpu(session.engine), ROUNDS);
  const sizes = await session.sample(entries('endlessNames', JOBS / 4, JOBS), memoryGrowth, 1);
  const perFrame = times.map(({ value }) => value / session.scale(FRAMES));
  const kilobytes = sizes.map(({ value }) => value / 1000);

  return {
    title: 'The inspector, open on a busy map',
    caption:
      `Main-thread CPU, median of ${ROUNDS} rounds of ${FRAMES} frames, with listeners, style, layout ` +
      `and paint. The map pans ${BUSY_MAP.speed} tiles a frame. Each tile is fetched from one of three ` +
      `simulated hosts, goes to a worker, and is drawn in ${BUSY_MAP.steps} steps; none of that does any ` +
      `work. Memory is the ${memoryGrowth.name}, over ${format(JOBS)} jobs that each have a new name ` +
      'and a new host.',
    header: ['', 'ms a frame', 'tiles drawn', 'memory growth, KB'],
    rows: NAMES.map((name, index) => [
      name,
      ...[perFrame[index], times[index].drawn, kilobytes[index]].map(format),
    ]),
    targets: [
      {
        label: 'time that the inspector adds to a frame',
        value: perFrame[1] - perFrame[0],
        unit: ' ms',
        atMost: 0.5,
      },
      {
        label: 'memory growth that it adds',
        value: kilobytes[1] - kilobytes[0],
        unit: ' KB',
        atMost: 200,
      },
    ],
  };
};
