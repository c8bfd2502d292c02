/** A job in words. */

import type { Job } from '../record/jobs.js';
import type { Timeline } from '../record/timeline.js';
import { plural, time, waitsFor } from './format.js';

const OUTCOMES: Record<string, string> = { done: 'done', error: 'failed', abort: 'cancelled' };

type Tone = '' | 'active' | 'warning' | 'bad';

/** How it ended, or else where it is now. */
export function statusOf({ _own: own, _stages: stages }: Job): [text: string, tone: Tone] {
  if (own._outcome === 'done')
    return [`${own._isPartial ? '≥ ' : ''}${time(own._current._end - own._start)}`, ''];
  if (own._outcome) return [stateOf(own), own._outcome === 'error' ? 'bad' : ''];
  const open = stages.filter((stage) => !stage._outcome);
  const stage = open.findLast((stage) => stage._isRunning()) ?? open[0];
  if (stage?._isRunning()) return [stage._source._name, 'active'];
  const current = stage ?? own;
  return [stateOf(current), current._isRunning() ? 'active' : 'warning'];
}

/** All that its bars show: a line for the job, and one for each stage. */
export function describe(job: Job, now: number): string {
  const lines = [job._own, ...job._stages].map((timeline) => {
    const [waited, ran] = timeline._totals(now);
    const parts = [stateOf(timeline), `waited ${time(waited)}`, `ran ${time(ran)}`];
    if (timeline._retries) parts.push(plural(timeline._retries, 'retry', 'retries'));
    if (timeline._isPartial) parts.push('its beginning not recorded');
    return `${timeline._name} in ${timeline._source._name}: ${parts.join(', ')}`;
  });
  if (job._omitted) lines.push(`and ${plural(job._omitted, 'more stage')}`);
  return lines.join('\n');
}

function stateOf(timeline: Timeline): string {
  if (timeline._outcome) return OUTCOMES[timeline._outcome] as string;
  if (timeline._isRunning()) return 'running';
  const reason = timeline._reason ?? (timeline._current._phase === 'retry' ? 'retry' : undefined);
  return !reason || reason === 'start' ? 'waiting' : `waits ${waitsFor(reason)}`;
}
