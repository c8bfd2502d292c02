import type { Job } from '../record/jobs.js';
import type { Chart } from './chart.js';
import { colorOf, COLORS } from './colors.js';
import { paintJob } from './job-bars.js';
import { statusOf } from './job-text.js';
import { ROW } from './style.js';

/** The times that the chart may span. It takes the first that holds its jobs. */
const SPANS = [50, 100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 4000, 6000, 10_000];
const LONGEST_SPAN = 20_000;
const COLUMNS = 4;

const DOT = 7;
const GAP = 6;
const STATUS_WIDTH = 60;
const SCROLLBAR = 12;

/**
 * Paints a row for each job, from `top` down. The words are painted too: every row moves with each
 * new job, and laying them out as elements would take all the time that the inspector has.
 */
export function paintWaterfall(chart: Chart, jobs: Job[], top: number, now: number): void {
  chart._clear();
  if (!jobs.length) return;
  const left = Math.round(Math.min(240, Math.max(102, 0.27 * chart._width)));
  const right = chart._width - SCROLLBAR - STATUS_WIDTH - GAP;
  // It ends with the last of these jobs, so it stands still once they are over.
  const end = Math.min(now, Math.max(...jobs.map((job) => job._end)));
  const start = Math.min(...jobs.map((job) => job._own._start));
  const span = SPANS.find((span) => span >= end - start) ?? LONGEST_SPAN;
  const scale = (time: number) =>
    right - (right - left) * Math.min(1, Math.max(0, end - time) / span);

  for (let column = 0; column <= COLUMNS; column++)
    chart._fill(COLORS._raised, left + ((right - left) * column) / COLUMNS, ROW, 1, chart._height);
  jobs.forEach((job, index) => {
    const y = ROW + top + (index + 0.5) * ROW;
    const [status, color] = statusOf(job);
    chart._fill(colorOf(job._own._source), 0, y - DOT / 2, DOT, DOT);
    chart._write(COLORS._text, job._own._name, DOT + GAP, y, left - DOT - 2 * GAP);
    paintJob(chart, job, scale, end - span, y);
    chart._write(color, status, right + GAP, y, STATUS_WIDTH);
  });

  chart._fill(COLORS._panel, 0, 0, chart._width, ROW);
  const label = span < 1000 ? `−${span} ms` : `−${span / 1000} s`;
  chart._write(COLORS._muted, label, left, ROW / 2, right - left);
  chart._write(COLORS._muted, end < now ? 'end' : 'now', right + GAP, ROW / 2, STATUS_WIDTH);
}
