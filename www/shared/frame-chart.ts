import { Chart } from './chart.ts';
import { everyFrame, setText, themeColor } from './dom.ts';

const FRAME = 1000 / 60;
/** A frame this long has missed a refresh at 60 Hz. */
const LATE = FRAME * 1.5;
const TALLEST = FRAME * 4;
const BAR_PITCH = 2;

/** Draws one bar per frame, as tall as the frame was long, and names the worst in `reading`. */
export function startFrameChart(canvas: HTMLCanvasElement, reading: Element): void {
  const chart = new Chart(canvas);
  const [good, bad, line] = [themeColor('good'), themeColor('bad'), themeColor('line')];
  const durations: number[] = [];
  let previous: number | undefined;

  // Time spent hidden is not a slow frame.
  document.addEventListener('visibilitychange', () => (previous = undefined));

  everyFrame((time) => {
    if (previous !== undefined) durations.unshift(time - previous);
    previous = time;
    durations.splice(Math.ceil(chart.width / BAR_PITCH));

    chart.clear();
    for (let rule = 0; rule < 4; rule++) {
      chart.bar(line, 0, Math.round((chart.height * rule) / 4), chart.width, 1);
    }
    durations.forEach((duration, age) => {
      const height = Math.min(duration / TALLEST, 1) * chart.height;
      const x = chart.width - (age + 1) * BAR_PITCH;
      chart.bar(duration > LATE ? bad : good, x, chart.height - height, BAR_PITCH - 0.5, height);
    });
    setText(reading, `worst ${Math.max(0, ...durations).toFixed(0)} ms`);
  });
}
