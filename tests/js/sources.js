import { sleep } from './virtual-time.js';

/** The numbers from 0, with a record of how they were read. */
export function counting(length = Infinity) {
  return {
    pulled: 0,
    closed: false,
    *items() {
      try {
        while (this.pulled < length) yield this.pulled++;
      } finally {
        this.closed = true;
      }
    },
    async *slowItems(interval) {
      for (const item of this.items()) yield await sleep(interval, item);
    },
  };
}

/** Reads with `for await`. `onResult` may return 'break' to leave the loop. */
export async function collect(results, onResult) {
  const collected = [];
  for await (const result of results) {
    collected.push(result);
    if ((await onResult?.(result)) === 'break') break;
  }
  return collected;
}
