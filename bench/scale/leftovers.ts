/** What stays in memory once work is over. */
import { Pool, Task } from 'framelane';
import { expectCount } from '../harness/check.ts';
import type { Workload } from '../harness/protocol.ts';

/** Fills a queue and drains it. The queues are kept, so only what they give back can be reused. */
export const burst: Workload = () => {
  const pools: Pool[] = [];
  return {
    async run({ size }) {
      const pool = new Pool();
      pools.push(pool);
      let ran = 0;
      const action = () => void ran++;
      for (let i = 0; i < size; i++) pool.enroll(new Task('normal', action));
      await pool.idle();
      expectCount('tasks run', ran, size);
    },
  };
};

/** Reads one result of each of many maps on one pool, and drops the iterator. */
export const dropped: Workload = () => {
  const pool = new Pool();
  function* rows() {
    for (;;) yield new Array<number>(256).fill(1);
  }
  return {
    async run({ size }) {
      for (let i = 0; i < size; i++) {
        const lengths = pool.map(rows(), (row) => row.length, { buffer: 64 });
        expectCount(
          'first result',
          (await lengths[Symbol.asyncIterator]().next()).value as number,
          256,
        );
      }
      await pool.idle();
    },
  };
};
