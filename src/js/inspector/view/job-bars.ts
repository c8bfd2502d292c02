/** A job in bars. Each state has its own shape, so that none is told by colour alone. */

import type { Job } from '../record/jobs.js';
import type { Timeline } from '../record/timeline.js';
import type { Chart } from './chart.js';
import { colorOf, COLORS } from './colors.js';

const BAR = 8;
const LINE = 2;
const MARK = 12;
const DASH = 3;

/** The place of a time in the chart. */
export type Scale = (time: number) => number;

/** `y` is the middle of its row. */
export function paintJob(chart: Chart, job: Job, scale: Scale, y: number): void {
  const { _own: own, _stages: stages } = job;
  paintSpans(chart, own, scale, y, stages.length > 0);
  for (const stage of stages) paintSpans(chart, stage, scale, y, false);

  const x = scale(own._current._end);
  if (own._outcome === 'abort') chart._fill(COLORS._text, x - LINE, y - MARK / 2, LINE, MARK);
  if (own._outcome === 'error') chart._fill(COLORS._bad, x - BAR / 2, y - MARK / 2, BAR / 2, MARK);
}

/** A job that has stages is only the line that joins them. */
function paintSpans(
  chart: Chart,
  timeline: Timeline,
  scale: Scale,
  y: number,
  joins: boolean,
): void {
  const color = timeline._outcome === 'abort' ? COLORS._muted : colorOf(timeline._source);
  for (const { _phase: phase, _start: start, _end: end } of timeline._spans) {
    const [left, right] = [scale(start), scale(end)];
    if (right <= 0) continue;
    const fill = (color: string, height: number, x = left, width = right - left) =>
      chart._fill(color, x, y - height / 2, width, height);
    const barWidth = Math.max(LINE, right - left);
    if (joins) {
      if (phase === 'waiting') fill(COLORS._faint, LINE);
      else fill(COLORS._line, LINE);
    } else if (phase === 'waiting') {
      fill(color, LINE);
    } else if (phase === 'running') {
      fill(color, BAR, left, barWidth);
    } else if (phase === 'failed') {
      fill(COLORS._bad, BAR, left, barWidth);
      if (barWidth > 2 * LINE)
        fill(COLORS._panel, BAR - 2 * LINE, left + LINE, barWidth - 2 * LINE);
    } else {
      for (let x = left + DASH; x < right; x += 2 * DASH)
        fill(COLORS._bad, LINE, x, Math.min(DASH, right - x));
    }
  }
}
