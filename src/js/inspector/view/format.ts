import type { Reason } from '../record/counts.js';

export function time(ms: number): string {
  if (ms >= 999.5) return `${(ms / 1000).toFixed(ms < 9950 ? 1 : 0)} s`;
  return `${ms.toFixed(ms < 9.95 ? 1 : 0)} ms`;
}

/** Not `toLocaleString`, whose first call loads locale data for several frames. */
export function amount(count: number): string {
  return `${count}`.replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${amount(count)} ${count === 1 ? one : many}`;
}

/** Keeps the words of `TaskReport.waitingFor`, so that they can be looked up. */
export function waitsFor(reason: Reason): string {
  return reason === 'start' ? 'about to start' : `for ${reason}`;
}
