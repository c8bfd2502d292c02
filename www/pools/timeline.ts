import { Chart } from '../shared/chart.ts';
import { themeColor } from '../shared/dom.ts';
import type { Run } from './run.ts';
import { CAPACITY, type Call } from './server.ts';
import { REQUESTS } from './workload.ts';

/** Timelines share this scale, so that they can be compared. Only a longer run stretches it. */
const SPAN = 3200;
const LOAD_HEIGHT = 44;
const AXIS_HEIGHT = 18;
const GAP = 8;
const LEAST_TICK_GAP = 56;

const readColors = () => ({
  good: themeColor('good'),
  bad: themeColor('bad'),
  critical: themeColor('critical'),
  normal: themeColor('normal'),
  idle: themeColor('idle'),
  line: themeColor('line'),
  muted: themeColor('muted'),
});

/** A row for each request, above a graph of the server's load, on one time axis. */
export class Timeline extends Chart {
  #span = SPAN;
  #colors = readColors();

  draw(run: Run | undefined): void {
    if (this.width === 0) return;
    this.clear();
    // WebKit may run a module before the stylesheet has arrived, so one reading is not enough.
    this.#colors = readColors();
    this.context.font = `10px 'Inter Variable', sans-serif`;
    this.#span = Math.max(SPAN, (run?.elapsed ?? 0) * 1.04);
    this.#drawAxis();
    if (run) {
      this.#drawCalls(run);
      this.#drawLoad(run);
      this.bar(this.#colors.muted, Math.round(this.#x(run.elapsed)), 0, 1, this.#floor);
    }
    this.#drawCapacity();
  }

  get #floor(): number {
    return this.height - AXIS_HEIGHT;
  }

  #x(time: number): number {
    return (time / this.#span) * this.width;
  }

  #loadHeight(load: number): number {
    return Math.round((load / REQUESTS.length) * LOAD_HEIGHT);
  }

  #drawAxis(): void {
    const step = 1000 * Math.ceil(LEAST_TICK_GAP / this.#x(1000));
    for (let time = 0; this.#x(time) < this.width - GAP; time += step) {
      const x = Math.round(this.#x(time));
      this.bar(this.#colors.line, x, 0, 1, this.#floor);
      this.context.fillStyle = this.#colors.muted;
      this.context.textAlign = time === 0 ? 'left' : 'center';
      this.context.fillText(`${time / 1000} s`, x, this.height - 3);
    }
    this.bar(this.#colors.line, 0, this.#floor, this.width, 1);
  }

  #drawCalls({ server, elapsed }: Run): void {
    const row = (this.#floor - LOAD_HEIGHT - GAP) / REQUESTS.length;
    for (const call of server.calls) {
      const { request, start, end = elapsed } = call;
      const color = this.#colors[colorName(call)];
      this.bar(color, this.#x(start), request.id * row, Math.max(2, this.#x(end - start)), row - 1);
    }
  }

  #drawLoad({ server: { loads }, elapsed }: Run): void {
    loads.forEach(({ time, load }, index) => {
      const x = Math.round(this.#x(time));
      const width = Math.round(this.#x(loads[index + 1]?.time ?? elapsed)) - x;
      this.bar(this.#colors.bad, x, this.#floor, width, -this.#loadHeight(load));
      this.bar(
        this.#colors.idle,
        x,
        this.#floor,
        width,
        -this.#loadHeight(Math.min(load, CAPACITY)),
      );
    });
  }

  #drawCapacity(): void {
    const y = this.#floor - this.#loadHeight(CAPACITY) - 1;
    for (let x = 0; x < this.width; x += 6) this.bar(this.#colors.muted, x, y, 2, 1);
  }
}

function colorName({ outcome, request }: Call) {
  if (outcome === 'refused') return 'bad';
  if (outcome === 'failed') return 'normal';
  return request.urgent ? 'critical' : 'good';
}
