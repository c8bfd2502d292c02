/**
 * The least front that runs framelane's engine as a pool: no tasks to hold, options, events or
 * cancelling. What the real front costs beyond it is the price of those.
 */
import { NONE } from '../../src/js/engine/generated/constants.ts';
import * as engine from '../../src/js/engine/generated/engine.js';
import { ensureWasm } from '../../src/js/engine/inline.ts';

interface Work<Job> {
  start(job: Job): Promise<number>;
  onResult(job: Job, result: number): void;
}

/** Returns what enrols a job. Each slot has one reaction, which finishes and polls in one crossing. */
function thinPool<Job>(concurrency: number, work: Work<Job>): (job: Job) => void {
  ensureWasm();
  const handle = engine.create(1, Infinity);
  engine.set_concurrency(handle, concurrency);
  const jobs: (Job | undefined)[] = [];
  let waking = false;

  const free = Array.from({ length: concurrency }, () => {
    let id = 0;
    function onResult(result: number): void {
      const job = jobs[id] as Job;
      jobs[id] = undefined;
      work.onResult(job, result);
      const step = engine.poll(handle, id << 1, NaN);
      if (step === NONE) free.push(begin);
      else begin(step);
    }
    function begin(step: number): void {
      void work.start(jobs[(id = step >> 4)] as Job).then(onResult, reportError);
    }
    return begin;
  });

  function fillSlots(): void {
    for (let step; (step = engine.poll(handle, NONE, NaN)) !== NONE;) free.pop()!(step);
    waking = false;
  }

  return (job) => {
    jobs[engine.enroll(handle, 0) >> 1] = job;
    if (waking || free.length === 0) return;
    waking = true;
    void Promise.resolve().then(fillSlots);
  };
}

export function thinRun(concurrency: number): (action: () => Promise<number>) => Promise<number> {
  const enroll = thinPool<{ action: () => Promise<number>; resolve(result: number): void }>(
    concurrency,
    { start: (job) => job.action(), onResult: (job, result) => job.resolve(result) },
  );
  return (action) => new Promise((resolve) => enroll({ action, resolve }));
}

/** Like a `map`, it keeps one item waiting. */
export function thinMap(concurrency: number, action: (item: number) => Promise<number>) {
  let [items, results]: number[][] = [[], []];
  let [pulled, left] = [0, 0];
  let finish: (results: number[]) => void;
  const enroll = thinPool<number>(concurrency, {
    start(index) {
      if (pulled < items.length) enroll(pulled++);
      return action(items[index]);
    },
    onResult(index, result) {
      results[index] = result;
      if (--left === 0) finish(results);
    },
  });
  return (source: number[]) =>
    new Promise<number[]>((resolve) => {
      [items, results, pulled, left, finish] = [source, [], 1, source.length, resolve];
      enroll(0);
    });
}
