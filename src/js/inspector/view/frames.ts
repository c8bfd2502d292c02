import { type Frame, type FrameLog, KEPT_FRAMES } from '../record/frames.js';
import { Chart } from './chart.js';
import { COLORS } from './colors.js';
import { element, section, setAttribute, setText } from './dom.js';
import { plural, time } from './format.js';

/** A frame this many times as long as the display's has missed a refresh. */
const LATE = 1.5;
/** Where every frame is slow, the quickest of them says nothing about the display. */
const SLOWEST_DISPLAY = 1000 / 60;
/** The height of the chart, in frames of the display. */
const TALLEST = 2.5;

/** A bar for each frame, and in it the part that tasks took. */
export class FramesView {
  readonly _element: HTMLElement;
  private readonly _chart: Chart;
  private readonly _reading = element('span', 'reading');
  private readonly _used = element('p', 'used');
  private _budget: number | 'auto' | undefined = undefined;
  private _period = SLOWEST_DISPLAY;

  constructor(
    private readonly _log: FrameLog,
    signal: AbortSignal,
  ) {
    this._chart = new Chart(signal, () => this._draw());
    this._chart._element.setAttribute('role', 'img');
    this._element = section('Frames', this._reading, this._chart._element, this._used);
  }

  _update(): void {
    const { _frames: frames } = this._log;
    const durations = frames.map((frame) => frame._duration).sort((a, b) => a - b);
    const median = durations[durations.length >> 1] ?? 0;
    this._period = Math.min(median || Infinity, SLOWEST_DISPLAY);
    const late = durations.filter((duration) => duration > LATE * this._period).length;
    const reading = `${time(median)} · worst ${time(durations.at(-1) ?? 0)}`;
    setText(this._reading, frames.length ? reading : '');
    const label = `${plural(frames.length, 'frame')}, ${late} late, median ${time(median)}`;
    setAttribute(this._chart._element, 'aria-label', label);

    const budget = (this._budget = this._log._budget());
    const most = time(Math.max(0, ...frames.map((frame) => frame._used)));
    const limit = budget === 'auto' || budget === Infinity ? budget : `${budget} ms`;
    setText(this._used, budget === undefined ? '' : `tasks up to ${most} · budget ${limit}`);
  }

  _draw(): void {
    const { _chart: chart, _period: period, _budget: budget } = this;
    const { _frames: frames } = this._log;
    const heightOf = (ms: number) =>
      Math.ceil(Math.min(1, ms / (TALLEST * period)) * chart._height);
    const blank = new Array<number>(KEPT_FRAMES - frames.length).fill(0);
    const bars = (color: string, ms: (frame: Frame) => number) =>
      chart._bars(color, blank.concat(frames.map((frame) => heightOf(ms(frame)))), chart._height);
    const rule = (color: string, ms: number) =>
      chart._fill(color, 0, chart._height - heightOf(ms), chart._width, 1);

    chart._clear();
    rule(COLORS._line, 2 * period);
    bars(COLORS._faint, (frame) => frame._duration);
    bars(COLORS._bad, ({ _duration: duration }) => (duration > LATE * period ? duration : 0));
    bars(COLORS._good, (frame) => frame._used);
    if (typeof budget === 'number' && budget < TALLEST * period) rule(COLORS._muted, budget);
  }
}
