/** When a sliding window with no overhead would finish: each job, in order, takes the first free slot. */
export function idealFinish(durations: readonly number[], slots: number): number {
  const freeAt = new Array<number>(slots).fill(0);
  for (const duration of durations) freeAt[freeAt.indexOf(Math.min(...freeAt))] += duration;
  return Math.max(...freeAt);
}
