/** Cases too rare for a short simulation to meet. */

import { Pool } from 'framelane';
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
