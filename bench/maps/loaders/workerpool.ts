import { pool } from 'workerpool';
import { WORKERS } from '../../workers/plan.ts';
import type { Loader } from './loader.ts';

/** The worker stage of both loaders that are built from other packages. */
export function workerpoolStage(): Omit<Loader, 'update'> {
  const workers = pool('workerpool.worker.js', {
    minWorkers: WORKERS,
    maxWorkers: WORKERS,
    workerOpts: { type: 'module' },
  });
  return {
    decode: (bytes) =>
      workers.exec('decode', [bytes], { transfer: [bytes] }) as PromiseLike<Int16Array>,
    dispose: () => workers.terminate(),
  };
}
