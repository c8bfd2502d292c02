import { Pool } from 'framelane';
import { expectCount, expectIncrements, pick } from '../harness/check.ts';
import { range } from '../harness/numbers.ts';
import { serveWorkloads } from '../harness/page.ts';
import type { Workload } from '../harness/protocol.ts';
import { mappers, runners, type Guards, type Job } from './contenders.ts';
import { CONCURRENCY, GUARDS, type Guard } from './plan.ts';

const increment: Job = (item) => Promise.resolve(item + 1);

const guards: Record<Guard, Guards> = {
  // Ten million a second is more than any contender starts.
  rate: { rate: { limit: 1_000_000, per: 100 } },
  timeout: { timeout: 60_000 },
  signal: { signal: new AbortController().signal },
};

function running(guards: Guards): Workload {
  return (contender) => {
    let ran = 0;
    const submit = pick(runners, contender)(() => increment(ran++), guards);
    return {
      async run({ size }) {
        ran = 0;
        // Awaiting every promise would add the same large cost to each contender.
        for (let i = 1; i < size; i++) void submit();
        expectCount('result of the last job', (await submit()) as number, size);
      },
    };
  };
}

function mapping(guards: Guards): Workload {
  return (contender) => {
    const map = pick(mappers, contender)(increment, guards);
    let items: number[] = [];
    return {
      prepare: ({ size }) => (items = range(size)),
      run: async ({ size }) => expectIncrements(await map(items), size),
    };
  };
}

/** The source is endless, so the map is still live, with all that it holds, when it is weighed. */
const stream: Workload = () => {
  function* naturals() {
    for (let item = 0; ; item++) yield item;
  }
  const pool = new Pool({ concurrency: CONCURRENCY });
  const results = pool.map(naturals(), increment)[Symbol.asyncIterator]();
  let taken = 0;
  return {
    async run({ size }) {
      for (let i = 0; i < size; i++) {
        expectCount('next result', (await results.next()).value as number, ++taken);
      }
    },
    dispose: () => results.return?.(),
  };
};

const workloads: Record<string, Workload> = { run: running({}), map: mapping({}), stream };
for (const guard of GUARDS) {
  workloads[`run with ${guard}`] = running(guards[guard]);
  workloads[`map with ${guard}`] = mapping(guards[guard]);
}
serveWorkloads(workloads);
