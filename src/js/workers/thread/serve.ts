import { pack } from '../errors.js';
import { isMessage, Kind, TAG, type ToWorker } from '../protocol.js';
import { Batch } from './batch.js';
import type { Port } from './port.js';

/** Answers the pool from now until the worker ends. */
export function serve(port: Port, handlers: object): void {
  let batch: Batch | undefined;
  let failed = false;

  /** The pool terminates the worker when it hears this, and gives its unstarted calls to another. */
  function fail(message: string, uncaught?: unknown): void {
    if (failed) return;
    failed = true;
    port._post([TAG, Kind.Fatal, message, batch?._stop() ?? 0, uncaught]);
  }

  port._listen({
    _onMessage(data) {
      if (failed || !isMessage(data)) return;
      const message = data as ToWorker;
      if (message[1] === Kind.Cancel) return batch?._cancel(message[2]);
      batch = new Batch(port, handlers, message[2], message[3]);
      // A rejection alone would leave the pool waiting for good.
      batch._run().catch((error) => port._raise(error));
    },
    _onUnreadable: () =>
      port._post([TAG, Kind.Fatal, 'the worker could not read its arguments', Infinity]),
    _onError: (message, error) => fail(`uncaught error in the worker: ${message}`, pack(error)),
    _onClose: () => fail('the worker called close()'),
  });
  port._holdLock((lock) => port._post([TAG, Kind.Ready, lock]));
}
