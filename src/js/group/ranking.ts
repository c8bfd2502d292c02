/** What the group's own ranks do to a job, which callers of `request` may want too. */

import { cancelAll } from '../task/cancel.js';
import { applyRank } from '../task/family.js';
import type { Job } from './job.js';
import { rankOf, type TaskGroupOptions } from './options.js';

/** `update` or `add` wants the job, at that rank. */
export function want<I, R>(job: Job<I, R>, rank: number): void {
  job._callers?._addOwn('normal', rank);
  setItemRank(job, rank);
}

/** They no longer want these, which go on only for their callers. */
export function dismiss<I, R>(jobs: Job<I, R>[]): void {
  cancelAll(
    jobs.map((job) => (job._callers ? job._callers._own : job)),
    undefined,
  );
}

export function rerank<I, R>(jobs: Job<I, R>[], options: TaskGroupOptions<I, R>): void {
  dismiss(applyRanks(jobs, ranksOf(jobs, options)));
}

function ranksOf<I, R>(jobs: Job<I, R>[], options: TaskGroupOptions<I, R>): Float64Array {
  const ranks = new Float64Array(jobs.length);
  for (let index = 0; index < jobs.length; index++) {
    const job = jobs[index] as Job<I, R>;
    ranks[index] = rankOf(options, job._item, job.key);
  }
  return ranks;
}

/** Returns the jobs that have none. */
function applyRanks<I, R>(jobs: Job<I, R>[], ranks: Float64Array): Job<I, R>[] {
  const stale: Job<I, R>[] = [];
  for (let index = 0; index < jobs.length; index++) {
    const job = jobs[index] as Job<I, R>;
    const rank = ranks[index] as number;
    if (Number.isNaN(rank)) stale.push(job);
    else if (!job._isSettled()) setItemRank(job, rank);
  }
  return stale;
}

function setItemRank<I, R>(job: Job<I, R>, rank: number): void {
  if (job._callers) job._callers._setItemRank(rank);
  else applyRank(job, rank);
}
