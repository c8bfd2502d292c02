import type { Job } from '../record/jobs.js';
import type { Recording } from '../record/recording.js';
import { Chart } from './chart.js';
import { colorIndex, COLORS } from './colors.js';
import { button, element, scroller, section, setAttribute, setHidden, setText } from './dom.js';
import { time } from './format.js';
import { paintJob } from './job-bars.js';
import { describe, statusOf } from './job-text.js';
import { List, setName } from './list.js';
import { ROW } from './style.js';

/** The times that the chart may span. It takes the first that holds the rows in view. */
const SPANS = [50, 100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 4000, 6000, 10_000];
const LONGEST_SPAN = 20_000;
const COLUMNS = 4;

const LEGEND = ['waiting', 'running', 'retry', 'failed', 'cancelled'];

/** The waterfall: a row for each job, latest first. Only the rows in view are filled and painted. */
export class JobsView {
  readonly _element: HTMLElement;
  private readonly _list = new List(['name', 'plot', 'status']);
  private readonly _chart: Chart;
  private readonly _reading = element('span', 'reading');
  private readonly _empty = element('p', 'empty', 'No jobs to show.');
  private _isFiltered = false;
  private _scrollTop = 0;
  /** The rows that may have text, which would go stale out of view. */
  private _filled: [from: number, to: number] = [0, 0];
  private _version = -1;

  constructor(
    private readonly _recording: Recording,
    signal: AbortSignal,
  ) {
    this._chart = new Chart(signal, () => this._render());
    this._chart._element.setAttribute('aria-hidden', 'true');
    const rows = scroller('rows', 'Jobs, latest first', this._list._element);
    const onScroll = () => {
      this._scrollTop = rows.scrollTop;
      this._render();
    };
    rows.addEventListener('scroll', onScroll, { signal });
    const filter = button('Unfinished', signal, () => {
      this._isFiltered = !this._isFiltered;
      filter.setAttribute('aria-pressed', `${this._isFiltered}`);
      this._scrollTop = rows.scrollTop = 0;
      this._render();
    });
    filter.setAttribute('aria-pressed', 'false');
    const legend = element('p', 'legend', ...LEGEND.map((name) => element('span', name, name)));
    legend.setAttribute('aria-hidden', 'true');
    this._element = section(
      'Jobs',
      element('div', 'tools', this._reading, filter),
      element('div', 'plotted', this._chart._element, this._empty, rows),
      legend,
    );
  }

  _draw(): void {
    const { _jobs: log } = this._recording;
    if (log._unfinished.size || log._version !== this._version) this._render();
  }

  private _render(): void {
    const { _jobs: log } = this._recording;
    const now = this._recording._now();
    const jobs = [...log._unfinished, ...(this._isFiltered ? [] : log._finished)];
    jobs.sort((a, b) => b._order - a._order);
    this._version = log._version;
    this._list._resize(jobs.length);
    setHidden(this._empty, jobs.length > 0);

    const from = Math.max(0, Math.floor(this._scrollTop / ROW));
    const to = Math.min(jobs.length, Math.ceil((this._scrollTop + this._chart._height) / ROW));
    for (let index = this._filled[0]; index < Math.min(this._filled[1], jobs.length); index++)
      if (index < from || index >= to) this._blank(index);
    this._filled = [from, to];
    const inView = jobs.slice(from, to);
    inView.forEach((job, index) => this._fill(from + index, job, now));
    this._paint(inView, from * ROW - this._scrollTop, now);
  }

  private _fill(index: number, job: Job, now: number): void {
    const row = this._list._row(index);
    const [status, tone] = statusOf(job);
    setName(row.name, job._own._name, colorIndex(job._own._source));
    setAttribute(row.plot, 'role', 'img');
    setAttribute(row.plot, 'title', describe(job, now));
    setText(row.status, status);
    setAttribute(row.status, 'data-tone', tone);
  }

  private _blank(index: number): void {
    const { name, plot, status } = this._list._row(index);
    name.replaceChildren();
    status.replaceChildren();
    for (const attribute of ['role', 'title', 'data-color'])
      for (const cell of [name, plot]) cell.removeAttribute(attribute);
  }

  /** The chart ends with the last of these jobs, so it stands still once they are over. */
  private _paint(jobs: Job[], top: number, now: number): void {
    const chart = this._chart;
    const end = Math.min(now, Math.max(...jobs.map((job) => job._end)));
    const start = Math.min(...jobs.map((job) => job._own._start));
    const span = SPANS.find((span) => span >= end - start) ?? LONGEST_SPAN;
    const scale = (at: number) => chart._width * Math.max(0, 1 - Math.max(0, end - at) / span);
    setText(this._reading, jobs.length ? `${time(span)} across` : '');

    chart._clear();
    for (let column = 0; jobs.length && column <= COLUMNS; column++)
      chart._fill(COLORS._raised, ((chart._width - 1) * column) / COLUMNS, 0, 1, chart._height);
    jobs.forEach((job, index) => paintJob(chart, job, scale, top + (index + 0.5) * ROW));
  }
}
