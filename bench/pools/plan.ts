/** What the page runs and Node describes. */

export const CONCURRENCY = 8;

export const GUARDS = ['rate', 'timeout', 'signal'] as const;
export type Guard = (typeof GUARDS)[number];
