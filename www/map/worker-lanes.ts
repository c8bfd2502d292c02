import { Chart } from '../shared/chart.ts';
import { find, setText, themeColor } from '../shared/dom.ts';
import type { Activity, Report } from './activity.ts';
import { PRIORITIES } from './runners.ts';

/** How much of the past a lane shows. */
const HISTORY = 4000;
/** Most jobs end within a frame. Their name stays up long enough to be read. */
const LINGER = 300;

/** One row per worker: what it is doing now, over a strip of what it did lately. */
class Lane {
  readonly #chart: Chart;
  readonly #caption: Element;
  readonly #spans: { activity: Activity; start: number; end: number }[] = [];

  constructor(row: Element) {
    this.#chart = new Chart(find('canvas', HTMLCanvasElement, row));
    this.#caption = find('.reading', HTMLElement, row);
  }

  record({ activity, time }: Report): void {
    const last = this.#spans.at(-1);
    if (last) last.end = Math.min(last.end, time);
    if (activity !== 'resting') this.#spans.push({ activity, start: time, end: Infinity });
  }

  draw(colors: Map<string, string>, otherColor: string): void {
    const now = Date.now();
    const chart = this.#chart;
    const x = (time: number) => chart.width * (1 - Math.max(now - time, 0) / HISTORY);
    while (this.#spans[0]?.end < now - HISTORY) this.#spans.shift();

    chart.clear();
    for (const { activity, start, end } of this.#spans) {
      chart.bar(
        colors.get(activity) ?? otherColor,
        x(start),
        0,
        Math.max(x(end) - x(start), 1),
        chart.height,
      );
    }
    const last = this.#spans.at(-1);
    setText(this.#caption, last && last.end > now - LINGER ? last.activity : 'resting');
  }
}

/** Returns a function that shows, in each `.meter` of `parent`, one worker's reports. */
export function workerLanes(parent: Element, channel: string): () => void {
  const lanes = [...parent.querySelectorAll('.meter')].map((row) => new Lane(row));
  const colors = new Map(
    Object.entries(PRIORITIES).map(([layer, priority]) => [layer, themeColor(priority)]),
  );
  const loadingColor = themeColor('muted');

  new BroadcastChannel(channel).onmessage = ({ data }: MessageEvent<Report>) => {
    // A worker that replaces a dead one has a number beyond the last lane.
    lanes[data.worker % lanes.length].record(data);
  };
  return () => lanes.forEach((lane) => lane.draw(colors, loadingColor));
}
