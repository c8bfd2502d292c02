import type { TaskFunctions } from 'poolifier-web-worker';
import { busy, busyWith, decode, increment } from './handlers.ts';

// Version 0.6 knows a browser by its `window`, and without one throws on import.
Object.assign(globalThis, { window: globalThis });
const { ThreadWorker } = await import('poolifier-web-worker');

// It has no way to move a result, so the coordinates are copied back.
new ThreadWorker({ increment, busy, busyWith, decode } as TaskFunctions);
