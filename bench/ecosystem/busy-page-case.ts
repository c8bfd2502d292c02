import { elapsed } from '../harness/meters.ts';
import { format, type Target } from '../harness/report.ts';
import type { Case } from '../harness/session.ts';
import { BARE_LOOPS, BETWEEN, MANAGERS, POOL_STEP, POOL_WORKS, SHARED_STEP } from './plan.ts';
import { publishCrate, publishPackage } from './publish.ts';

const ROUNDS = 5;
const AWAITED = 60;
const BUDGET = 3;

/** That of a page which is not isolated. The isolated page that measures has a finer one. */
const CLOCK_STEP = { chromium: 0.1, firefox: 1, webkit: 1 };

export const busyPage: Case = async (session) => {
  if (!session.wants('framelane')) return undefined;
  await publishPackage(session.site.directory);
  publishCrate(session.site.directory);
  const entry = (workload: string, size: number, contender = 'framelane') => ({
    workload,
    contender,
    // Start-up is timed apart.
    warmUp: [{ size: Math.ceil(size / 10) + 1 }],
    params: { size },
  });
  const entries = [
    entry('sharedBudget', session.scale(200) + 1),
    entry('awaitedTasks', AWAITED),
    ...[BARE_LOOPS, ...POOL_WORKS].map((work) => entry('poolHold', session.scale(2000), work)),
  ];
  const [shared, awaited, floor, ...pools] = await session.sample(entries, elapsed, ROUNDS);
  const managers = `${MANAGERS} busy managers and a Rust scheduler`;
  const targets: Target[] = [
    {
      label: `${managers}: 95th percentile of their work in a frame`,
      value: shared.p95,
      unit: ' ms',
      atMost: BUDGET + CLOCK_STEP[session.engine],
    },
    {
      label: `${managers}: share of the most urgent`,
      value: shared.urgentShare,
      unit: '%',
      atLeast: 90,
    },
    { label: `${AWAITED} awaited tasks: frames`, value: awaited.frames, unit: '', atMost: 3 },
    {
      label: `the same with ${BETWEEN} ms between them: longest wait of a timer`,
      value: awaited.hold,
      unit: ' ms',
      atMost: 16,
    },
    ...pools.map(({ beyondStep }, index) => ({
      label: `pool, ${POOL_WORKS[index]}: longest wait of a timer, beyond one step`,
      value: beyondStep,
      unit: ' ms',
      atMost: 16,
    })),
  ];
  return {
    title: 'A busy page',
    caption:
      `Median of ${ROUNDS} rounds. The managers come from three copies of the package, and have ` +
      `steps of ${SHARED_STEP} ms. The pools have steps of ${POOL_STEP} ms, and wait for no timer.`,
    header: ['', 'measured'],
    rows: [
      [`${managers}: mean work in a frame`, `${format(shared.mean)} ms`],
      [`${BARE_LOOPS}: longest wait of a timer, beyond one step`, `${format(floor.beyondStep)} ms`],
    ],
    targets,
  };
};
