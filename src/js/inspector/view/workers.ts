import { BUCKETS, HISTORY } from '../record/busy-time.js';
import type { Lane } from '../record/lanes.js';
import type { Recording } from '../record/recording.js';
import { Chart } from './chart.js';
import { colorIndex, colorOf, COLORS } from './colors.js';
import { element, section, setAttribute, setHidden, setText } from './dom.js';
import { List, setName } from './list.js';
import { ROW } from './style.js';

const TRACK = ROW - 6;

/** A lane for each worker: how busy it has been, and what it does now. */
export class WorkersView {
  readonly _element: HTMLElement;
  private readonly _list = new List(['name', 'plot', 'status']);
  private readonly _chart: Chart;
  /** Those that have a row. */
  private _lanes: Lane[] = [];

  constructor(
    private readonly _recording: Recording,
    signal: AbortSignal,
  ) {
    this._chart = new Chart(signal, () => this._draw());
    this._chart._element.setAttribute('aria-hidden', 'true');
    const reading = element('span', 'reading', `last ${HISTORY / 1000} s`);
    const rows = element('div', 'plotted', this._chart._element, this._list._element);
    this._element = section('Workers', reading, rows);
  }

  _update(): void {
    this._lanes = [...this._recording._workers._lanes];
    setHidden(this._element, !this._lanes.length);
    const now = this._catchUp();
    this._list._show(this._lanes, (row, lane) => {
      const { _source: source, _state: state, _taskName: task } = lane;
      setName(row.name, `${lane._worker}`, colorIndex(source));
      const busy = lane._busy._read(now).reduce((sum, share) => sum + share) / BUCKETS;
      const label = `worker ${lane._worker} of ${source._name}: ${Math.round(100 * busy)}% busy`;
      setAttribute(row.plot, 'role', 'img');
      setAttribute(row.plot, 'title', label);
      const status = { idle: 'idle', running: task, stopping: `stopping ${task}` }[state];
      setText(row.status, status);
      setAttribute(row.status, 'title', status);
      setAttribute(
        row.status,
        'data-tone',
        { idle: '', running: 'active', stopping: 'warning' }[state],
      );
    });
  }

  _draw(): void {
    const chart = this._chart;
    const now = this._catchUp();

    chart._clear();
    this._lanes.forEach((lane, row) => {
      const bottom = row * ROW + (ROW + TRACK) / 2;
      chart._fill(COLORS._line, 0, bottom - TRACK, chart._width, TRACK);
      const heights = lane._busy._read(now).map((share) => Math.ceil(Math.min(1, share) * TRACK));
      chart._bars(colorOf(lane._source), heights, bottom);
    });
  }

  private _catchUp(): number {
    const now = this._recording._now();
    this._recording._workers._catchUp(now);
    return now;
  }
}
