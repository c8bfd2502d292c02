/** A job in bars. Each state has its own shape, so that none is told by colour alone. */

import type { Job } from '../record/jobs.js';
import type { Span } from '../record/timeline.js';
import type { Chart } from './chart.js';
import { colorOf, COLORS } from './colors.js';

const BAR = 8;
const LINE = 2;
const MARK = 12;
const DASH = 3;

/** The place of a time in the chart. */
export type Scale = (time: number) => number;

/** `since` is where the chart begins, and `y` the middle of the row. */
export function paintJob(chart: Chart, job: Job, scale: Scale, since: number, y: number): void {
  const { _own: own, _stages: stages } = job;
  for (const timeline of [own, ...stages]) {
    const color = timeline._outcome === 'abort' ? COLORS._muted : colorOf(timeline._source);
    for (const { _phase: phase, _start: start, _end: end } of timeline._spans) {
      if (end < since) continue;
      const left = scale(start);
      const width = scale(end) - left;
      // A job that has stages is only the line that joins them.
      if (timeline === own && stages.length)
        paintSpan(chart, 'waiting', COLORS._faint, left, width, y);
      else paintSpan(chart, phase, color, left, width, y);
    }
  }
  const x = scale(own._current._end);
  if (own._outcome === 'abort') chart._fill(COLORS._text, x - LINE, y - MARK / 2, LINE, MARK);
  if (own._outcome === 'error') chart._fill(COLORS._bad, x - BAR / 2, y - MARK / 2, BAR / 2, MARK);
}

function paintSpan(
  chart: Chart,
  phase: Span['_phase'],
  color: string,
  x: number,
  width: number,
  y: number,
): void {
  if (phase === 'waiting') return chart._fill(color, x, y - LINE / 2, width, LINE);
  if (phase === 'retry') {
    for (let at = DASH; at < width; at += 2 * DASH)
      chart._fill(COLORS._bad, x + at, y - LINE / 2, Math.min(DASH, width - at), LINE);
    return;
  }
  const hasFailed = phase === 'failed';
  chart._fill(hasFailed ? COLORS._bad : color, x, y - BAR / 2, Math.max(LINE, width), BAR);
  if (hasFailed && width > 2 * LINE)
    chart._fill(COLORS._panel, x + LINE, y - BAR / 2 + LINE, width - 2 * LINE, BAR - 2 * LINE);
}
