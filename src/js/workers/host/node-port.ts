import type { NodeWorker } from '../../support/node.js';
import { describe } from '../errors.js';
import { type FromWorker, isMessage } from '../protocol.js';
import { FAILED_TO_START, type Port, type PortListener, UNREADABLE } from './port.js';

export function connectNodeWorker(worker: NodeWorker, listener: PortListener): Port {
  let ready = false;
  let closed = false;

  function onEnd(detail: string, options?: ErrorOptions): void {
    if (!closed)
      listener._onFault(`${ready ? 'the worker ended' : FAILED_TO_START}: ${detail}`, options);
  }

  worker.on('message', (data: unknown) => {
    if (closed || !isMessage(data)) return;
    ready = true;
    listener._onMessage(data as FromWorker);
  });
  worker.on('messageerror', () => closed || listener._onFault(UNREADABLE));
  // It stays after the end, since an 'error' that no one listens to would end the process.
  worker.on('error', (cause: unknown) => onEnd(describe(cause), { cause }));
  worker.on('exit', (code) =>
    onEnd(`it exited with code ${describe(code)}${ready ? '' : ' before it called expose()'}`),
  );
  return {
    _post: (message, transfer) => worker.postMessage(message, transfer as never[]),
    _setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    _close() {
      closed = true;
      worker.terminate();
    },
  };
}
