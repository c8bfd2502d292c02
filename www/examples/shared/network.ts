/** The page's `Fetcher`: slow enough to watch, and counted in the header. */

import { Fetcher } from 'framelane/fetch';
import { find } from '../../shared/dom.ts';
import { sleep } from '../../shared/sleep.ts';

const LATENCY = 300;

export const network = new Fetcher({
  async fetch(input, init) {
    await sleep(LATENCY, init?.signal);
    return fetch(input, init);
  },
});

const output = find('#requests', HTMLOutputElement);
const counts = { requested: 0, loaded: 0, cancelled: 0 };

function count(name: keyof typeof counts): void {
  counts[name]++;
  const readings = Object.entries(counts).map(([name, count]) => `${count} ${name}`);
  output.value = readings.join(' · ');
}

network.on('task:enroll', (task) => {
  count('requested');
  task.on('done', () => count('loaded'));
  task.on('abort', () => count('cancelled'));
});
