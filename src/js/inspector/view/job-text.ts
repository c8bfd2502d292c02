/** A job in words. */

import type { Job } from '../record/jobs.js';
import type { Timeline } from '../record/timeline.js';
import { COLORS } from './colors.js';
import { plural, time } from './format.js';

const OUTCOMES: Record<string, string> = { done: 'done', error: 'failed', abort: 'cancelled' };

/** How it ended, or else where it runs or what it waits for. */
export function statusOf({ _own: own, _stages: stages }: Job): [text: string, color: string] {
  if (own._outcome === 'done')
    return [`${own._isPartial ? '≥' : ''}${time(own._current._end - own._start)}`, COLORS._muted];
  if (own._outcome) return [stateOf(own), own._outcome === 'error' ? COLORS._bad : COLORS._muted];
  const open = stages.filter((stage) => !stage._outcome);
  const running = open.find((stage) => stage._isRunning());
  if (running) return [running._source._name, COLORS._text];
  const current = open[0] ?? own;
  if (current._isRunning()) return ['running', COLORS._text];
  return [reasonOf(current) ?? 'waiting', COLORS._warning];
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
  const reason = reasonOf(timeline);
  return reason ? `waits for ${reason}` : 'waiting';
}

function reasonOf({ _reason: reason, _current: span }: Timeline): string | undefined {
  if (reason) return reason === 'start' ? undefined : reason;
  return span._phase === 'retry' ? 'retry' : undefined;
}
