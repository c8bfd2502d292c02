/** How long slices really are, timed from outside the library on the page's own clock. */
import { Task, TaskManager } from 'framelane';
import { expectCount } from '../harness/check.ts';
import { median, percentile, range } from '../harness/numbers.ts';
import type { Params, Workload } from '../harness/protocol.ts';
import { spin } from '../harness/spin.ts';

export interface SliceParams extends Params {
  /** Of one task, in milliseconds. */
  cost: number;
  /** What a callback ahead of the slice takes from every frame. */
  render: number;
}

let state = 1;

/** Tasks cost less than a clock step, so they count turns of a loop instead of watching the time. */
function work(turns: number): void {
  let value = state;
  for (let turn = 0; turn < turns; turn++) value = Math.imul(value, 48_271) + 1;
  state = value & 0xffff;
}

function turnsPerMillisecond(): number {
  const start = performance.now();
  let turns = 0;
  for (; performance.now() - start < 10; turns += 10_000) work(10_000);
  return turns / (performance.now() - start);
}

function clockStep(): number {
  const start = performance.now();
  let now = start;
  while (now === start) now = performance.now();
  return now - start;
}

/** Browsers keep a clock to whole microseconds; anything finer is floating-point residue. */
const toMicrosecond = (time: number) => Math.round(time * 1000) / 1000;

export const slices: Workload<SliceParams> = () => {
  // An interruption can only slow the loop, so the fastest reading is the truest.
  const speed = Math.max(...range(5).map(turnsPerMillisecond));
  const step = toMicrosecond(median(range(9).map(clockStep)));
  let lengths: number[] = [];
  const manager = new TaskManager({
    frames: {
      requestAnimationFrame: (slice) =>
        requestAnimationFrame((time) => {
          const start = performance.now();
          slice(time);
          lengths.push(toMicrosecond(performance.now() - start));
        }),
      cancelAnimationFrame: (handle) => cancelAnimationFrame(handle),
    },
  });
  return {
    async run({ size, cost, render }) {
      lengths = [];
      let frame = requestAnimationFrame(function draw() {
        frame = requestAnimationFrame(draw);
        spin(render);
      });
      const turns = Math.round(cost * speed);
      let ran = 0;
      const action = () => {
        work(turns);
        ran++;
      };
      for (let i = 0; i < size; i++) manager.enroll(new Task('normal', action));
      await manager.idle();
      cancelAnimationFrame(frame);
      expectCount('tasks run', ran, size);
      // The last slice ends for want of work, not of time.
      const full = lengths.slice(0, -1);
      if (full.length === 0) throw new Error(`${size} tasks of ${cost} ms took a single slice`);
      return { count: full.length, median: median(full), p95: percentile(full, 95), step };
    },
  };
};
