/** Cases too rare for a short simulation to meet. */

import { Pool, TaskManager } from 'framelane';
import { expect, test } from 'vitest';
import { expectStuck, finish, log, never } from './virtual-time.js';

test('a map ends if its source cancels the last item as it runs out', async () => {
  let running;
  function* source() {
    yield 'only';
    running.abort();
  }
  const results = new Pool().map(source(), (_, task) => ((running = task), never()));
  results.settled().then(([{ status }]) => log.push(status));
  await finish();
  expect(log).toEqual(['rejected']);
  expectStuck();
});

test('a task that is stale on arrival does not run, though a listener ticks', () => {
  const manager = new TaskManager().on('task:enroll', () => manager.tick());
  const task = manager.spawn(() => log.push('ran'), { signal: AbortSignal.abort() });
  expect([task.status, log]).toEqual(['abort', []]);
});
