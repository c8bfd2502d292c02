import type { Job } from '../record/jobs.js';
import type { Recording } from '../record/recording.js';
import { Chart } from './chart.js';
import { button, element, section, setHidden } from './dom.js';
import { JobRows } from './job-rows.js';
import { ROW } from './style.js';
import { paintWaterfall } from './waterfall.js';

const LEGEND = ['waiting', 'running', 'retry', 'failed', 'cancelled'];

/** The waterfall: a row for each job, latest first. It chooses the rows that are in view. */
export class JobsView {
  readonly _element: HTMLElement;
  private readonly _rows = new JobRows();
  private readonly _chart: Chart;
  private readonly _empty = element('p', 'empty', 'No jobs to show.');
  private _isFiltered = false;
  private _scrollTop = 0;
  /** The log's version, as last painted and as last described. */
  private _painted = -1;
  private _described = -1;

  constructor(
    private readonly _recording: Recording,
    signal: AbortSignal,
  ) {
    const rows = this._rows._element;
    this._chart = new Chart(signal, () => this._refresh());
    this._chart._element.setAttribute('aria-hidden', 'true');
    const catchUp = () => {
      this._scrollTop = rows.scrollTop;
      // Standing still, it has described every row already.
      if (_recording._isOn()) return this._refresh();
      this._painted = -1;
      this._draw();
    };
    rows.addEventListener('scroll', catchUp, { signal });
    // Jobs move down between two updates, and a tooltip has to be about the one that is pointed at.
    rows.addEventListener('pointerover', catchUp, { signal });
    const filter = button('Unfinished', signal, () => {
      this._isFiltered = !this._isFiltered;
      filter.setAttribute('aria-pressed', `${this._isFiltered}`);
      this._scrollTop = rows.scrollTop = 0;
      this._refresh();
    });
    filter.setAttribute('aria-pressed', 'false');
    const legend = element('p', 'legend', ...LEGEND.map((name) => element('span', name, name)));
    legend.setAttribute('aria-hidden', 'true');
    const waterfall = element('div', 'waterfall', this._chart._element, this._empty, rows);
    this._element = section('Jobs', filter, waterfall, legend);
  }

  _update(): void {
    const { _recording: recording } = this;
    const isLive = recording._isOn();
    if (isLive && !this._hasChangedSince(this._described)) return;
    this._described = recording._jobs._version;
    const jobs = this._list();
    setHidden(this._empty, jobs.length > 0);
    // Standing still, it can afford to describe them all, for a screen reader to go through.
    const [from, to] = isLive ? this._rangeInView() : [0, jobs.length];
    this._rows._update(jobs, from, to, recording._now());
  }

  _draw(): void {
    if (!this._hasChangedSince(this._painted)) return;
    this._painted = this._recording._jobs._version;
    const [from, to] = this._rangeInView();
    const top = from * ROW - this._scrollTop;
    paintWaterfall(this._chart, this._list().slice(from, to), top, this._recording._now());
  }

  private _refresh(): void {
    this._painted = this._described = -1;
    this._update();
    this._draw();
  }

  private _hasChangedSince(version: number): boolean {
    const { _jobs: log } = this._recording;
    return log._unfinished.size > 0 || log._version !== version;
  }

  private _list(): Job[] {
    const { _jobs: log } = this._recording;
    const jobs = [...log._unfinished].concat(this._isFiltered ? [] : log._finished);
    return jobs.sort((a, b) => b._order - a._order);
  }

  /** The chart's first row is its axis. */
  private _rangeInView(): [from: number, to: number] {
    const from = Math.max(0, Math.floor(this._scrollTop / ROW));
    return [from, Math.max(from, Math.ceil((this._scrollTop + this._chart._height) / ROW) - 1)];
  }
}
