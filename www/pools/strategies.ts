import type { Strategy } from './run.ts';

export const PACING: Strategy[] = [
  {
    title: 'Sequential',
    summary: 'One at a time. Note the longer axis.',
    recipe: 'sequential',
  },
  {
    title: 'All at once',
    summary: 'Over soon, but most calls are refused.',
    recipe: 'allAtOnce',
  },
  {
    title: 'Sliding window',
    summary: 'A call starts as soon as a slot is free.',
    recipe: 'slidingWindow',
  },
  { title: 'Chunks', summary: 'Each batch waits for its slowest call.', recipe: 'chunks' },
  { title: 'Priority', summary: 'The same window, with urgent calls first.', recipe: 'priority' },
  { title: 'Rate limit', summary: 'At most eight starts in any half second.', recipe: 'rateLimit' },
];

export const RETRIES: Strategy[] = [
  { title: 'No jitter', summary: 'The crowd returns in waves.', recipe: 'retry', jitter: 'none' },
  { title: 'Full jitter', summary: 'Any part of the back-off.', recipe: 'retry', jitter: 'full' },
  { title: 'Equal jitter', summary: 'Half fixed, half random.', recipe: 'retry', jitter: 'equal' },
  {
    title: 'Decorrelated jitter',
    summary: 'Random, up to 3× the last wait.',
    recipe: 'retry',
    jitter: 'decorrelated',
  },
];
