/** Calls the crate in `rust/`, which its case builds into the site. */
import { pick } from '../harness/check.ts';
import type { Workload } from '../harness/protocol.ts';

type Crate = Record<string, (size: number, done: () => void) => void>;

/** `exports` names the crate's function for each contender. */
function inCrate(exports: Record<string, string>): Workload {
  return async (contender) => {
    const url = new URL('framelane_bench.js', location.href).href;
    const crate = (await import(url)) as Crate & { default: () => Promise<unknown> };
    await crate.default();
    const start = pick(crate, pick(exports, contender));
    return { run: ({ size }) => new Promise<void>((done) => start(size, done)) };
  };
}

export const closures = inCrate({ framelane: 'enroll_closures', spawn_local: 'spawn_futures' });
export const futures = inCrate({ framelane: 'enroll_futures', spawn_local: 'spawn_futures' });
export const steps = inCrate({ framelane: 'enroll_steps', spawn_local: 'spawn_steps' });
