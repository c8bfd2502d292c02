import { expectCount, pick } from '../harness/check.ts';
import { range, sum } from '../harness/numbers.ts';
import { serveWorkloads } from '../harness/page.ts';
import type { Workload } from '../harness/protocol.ts';
import { contenders } from './contenders.ts';
import { type NetworkParams, URGENT_INTERVAL } from './plan.ts';

/** Starts a backlog of downloads, and counts what the server refuses. */
function begin(contender: string, { url, size, concurrency }: NetworkParams) {
  const tally = { refused: 0, lost: 0 };
  const send: typeof fetch = async (input, init) => {
    const response = await fetch(input, init);
    if (response.status === 429) tally.refused++;
    return response;
  };
  const download = pick(contenders, contender)(send, concurrency ?? undefined);
  const base = `${url}/${Math.random()}`;
  const all = range(size).map((index) => download(`${base}/${index}`).catch(() => tally.lost++));
  return {
    done: Promise.all(all).then(() => tally),
    urgent: (name: number) => download(`${base}/urgent-${name}`, true),
  };
}

const backlog: Workload<NetworkParams> = (contender) => ({
  run: (params) => begin(contender, params).done,
});

const urgent: Workload<NetworkParams> = (contender) => ({
  async run(params) {
    const { done, urgent } = begin(contender, params);
    const times: Promise<number>[] = [];
    function ask(): void {
      const start = performance.now();
      times.push(urgent(times.length).then(() => performance.now() - start));
    }
    ask();
    const timer = setInterval(ask, URGENT_INTERVAL);
    expectCount('requests lost', (await done).lost, 0);
    clearInterval(timer);
    const all = await Promise.all(times);
    return { mean: sum(all) / all.length, longest: Math.max(...all) };
  },
});

const served: Workload<NetworkParams> = (contender) => ({
  run: async (params) =>
    expectCount('requests lost', (await begin(contender, params).done).lost, 0),
});

serveWorkloads({ backlog, urgent, served });
