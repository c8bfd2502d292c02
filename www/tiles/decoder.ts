import type { handlers } from './worker.ts';

export type Decoder = typeof handlers;

export const create = (): Worker =>
  new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
