import { elapsed } from '../harness/meters.ts';
import { format, type Target } from '../harness/report.ts';
import type { Case } from '../harness/session.ts';
import { type RenderingParams, WORKERS_BESIDE_RENDERER } from './plan.ts';

const ROUNDS = 3;
/** Of each sample, in milliseconds. */
const WORK = 450;
const COMLINK = 'comlink, round robin';
/** These wait for the page after every call, so they are measured where that is to be compared. */
const POOLS = ['workerpool', 'poolifier-web-worker, task queue'];

const NOTE = `median of ${ROUNDS} rounds, with ${WORKERS_BESIDE_RENDERER} worker`;

export const rendering: Case = async (session) => {
  if (!session.wants('framelane')) return undefined;
  const rows: string[][] = [];
  const targets: Target[] = [];
  for (const duration of [0.1, 1.5, 10]) {
    for (const render of [0, 8, 13]) {
      for (const moves of [false, true]) {
        const params: RenderingParams = {
          size: session.scale(WORK / duration),
          duration,
          render,
          moves,
        };
        const peers = duration === 1.5 && render === 13 ? [COMLINK, ...POOLS] : [COMLINK];
        const warmUp = [{ ...params, size: Math.ceil(params.size / 10) }];
        const entries = ['framelane', ...peers].map((contender) => ({
          workload: 'rendering',
          contender,
          warmUp,
          params,
        }));
        const [ours, ...others] = (await session.sample(entries, elapsed, ROUNDS)).map(
          ({ time }) => time,
        );
        const label = `calls of ${duration} ms${moves ? ' with a transfer' : ''}, render ${render} ms`;
        rows.push([
          label,
          format(ours),
          ...[0, 1, 2].map((index) => (others[index] ? format(others[index]) : '')),
        ]);
        others.forEach((time, index) =>
          targets.push({
            label: `${label}: speed ÷ ${peers[index]}`,
            value: time / ours,
            unit: '×',
            atLeast: index ? 2 : 0.95,
          }),
        );
      }
    }
  }
  return {
    title: 'Workers beside a renderer',
    caption: `In ms, for ${WORK} ms of work: ${elapsed.name}, ${NOTE}.`,
    header: ['', 'framelane', COMLINK, ...POOLS],
    rows,
    targets,
  };
};

export const urgent: Case = async (session) => {
  if (!session.wants('framelane')) return undefined;
  const params: RenderingParams = { size: session.scale(1000), duration: 1.5, render: 13 };
  const entry = { workload: 'urgent', contender: 'framelane', warmUp: [], params };
  const [{ time, period }] = await session.sample([entry], elapsed, ROUNDS);
  const label = 'the longest of 8, until its answer is read';
  return {
    title: 'A critical call behind a backlog',
    caption: `${format(params.size)} calls of ${params.duration} ms beside ${params.render} ms of rendering: ${NOTE}.`,
    header: ['', 'ms'],
    rows: [[label, format(time)]],
    targets: [{ label, value: time, unit: ' ms', atMost: params.duration + 2 * period }],
  };
};
