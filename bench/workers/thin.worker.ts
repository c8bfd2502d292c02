import { type Handlers, handlersMoving } from './handlers.ts';
import type { Batch } from './thin-pool.ts';

const transfer: Transferable[] = [];
const handlers = handlersMoving((value, buffers) => (transfer.push(...buffers), value));

onmessage = ({ data }: MessageEvent<Batch>) => {
  const journal = data.length > 2 ? new MessageChannel() : undefined;
  if (journal) postMessage([], { transfer: [journal.port2] });
  const results: Batch = [];
  for (let index = 0; index < data.length; index += 2) {
    results.push(handlers[data[index] as keyof Handlers](data[index + 1] as never));
    journal?.port1.postMessage(results.at(-1));
  }
  postMessage(results, { transfer: transfer.splice(0) });
  journal?.port1.close();
};
