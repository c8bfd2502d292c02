/**
 * The least that sends calls in batches, and could learn the outcomes from before a call that blocks:
 * no queue, priority, cancelling or errors. Everything is sent at once, to each worker in turn.
 */
import type { Handlers } from './handlers.ts';

/** The names and arguments of calls in turn, and their results. */
export type Batch = unknown[];

/** So that the workers start on the first while the page reads or sends the rest. */
const BATCH_SIZE = 256;

export function thinPool(workers: Worker[]) {
  const lanes = workers.map((worker) => {
    const resolvers: ((result: unknown) => void)[] = [];
    let answered = 0;
    let journal: MessagePort | undefined;
    worker.onmessage = ({ data, ports }: MessageEvent<Batch>) => {
      for (const result of data) resolvers[answered++](result);
      if (answered === resolvers.length) answered = resolvers.length = 0;
      journal?.close();
      journal = ports[0];
    };
    return { worker, resolvers, batch: [] as Batch };
  });
  let turn = 0;

  function post(lane: (typeof lanes)[number], transfer: ArrayBuffer[] = []): void {
    if (lane.batch.length) lane.worker.postMessage(lane.batch.splice(0), transfer);
  }

  return {
    call(name: keyof Handlers, argument: unknown, transfer?: ArrayBuffer[]) {
      const lane = lanes.find(({ resolvers }) => !resolvers.length) ?? lanes[turn++ % lanes.length];
      const length = lane.batch.push(name, argument);
      if (transfer || length === 2 * BATCH_SIZE) post(lane, transfer);
      else if (length === 2) void Promise.resolve().then(() => post(lane));
      return new Promise((resolve) => lane.resolvers.push(resolve));
    },
    dispose: () => workers.forEach((worker) => worker.terminate()),
  };
}
