/** An application's own render callback, which also counts the frames that never came. */
import { median, sum } from '../harness/numbers.ts';
import { spin } from '../harness/spin.ts';

export const nextFrame = () => new Promise<number>((resolve) => requestAnimationFrame(resolve));

const gaps = (times: number[]) => times.slice(1).map((time, index) => time - times[index]);

/** Call it while the page is idle. */
export async function measureFramePeriod(): Promise<number> {
  const times: number[] = [];
  while (times.length < 8) times.push(await nextFrame());
  return median(gaps(times));
}

/** Spends `cost` of every frame until `work` gives its `time`. `frames` includes those dropped. */
export async function whileRendering(period: number, cost: number, work: () => Promise<number>) {
  const times = [await nextFrame()];
  let request = requestAnimationFrame(function render(time) {
    request = requestAnimationFrame(render);
    times.push(time);
    spin(cost);
  });
  await new Promise((resolve) => setTimeout(resolve));
  const time = await work();
  // Frames that the last of the work held up show only when the next ones come.
  await nextFrame();
  await nextFrame();
  cancelAnimationFrame(request);
  const spans = gaps(times).map((gap) => Math.max(1, Math.round(gap / period)));
  return { time, frames: sum(spans), dropped: sum(spans) - spans.length };
}
