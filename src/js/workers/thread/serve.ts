import { pack } from '../errors.js';
import { isMessage, Kind, TAG, type ToWorker } from '../protocol.js';
import { Batch } from './batch.js';
import { post } from './reporter.js';

/** Answers the pool from now until the worker ends. */
export function serve(handlers: object): void {
  let batch: Batch | undefined;
  let dead = false;

  /** The pool terminates the worker when it hears this, and gives its unstarted calls to another. */
  function die(message: string, uncaught?: unknown): void {
    if (dead) return;
    dead = true;
    post([TAG, Kind.Fatal, message, batch?._stop() ?? 0, uncaught]);
  }

  addEventListener('message', ({ data }) => {
    if (dead || !isMessage(data)) return;
    const message = data as ToWorker;
    if (message[1] === Kind.Cancel) return batch?._cancel(message[2]);
    batch = new Batch(handlers, message[2], message[3]);
    // A rejection alone would leave the pool waiting for good.
    batch._run().catch(reportError);
  });
  addEventListener('messageerror', () => {
    post([TAG, Kind.Fatal, 'the worker could not read its arguments', Infinity]);
  });
  addEventListener('error', (event) => {
    event.preventDefault();
    die(`uncaught error in the worker: ${event.message}`, pack(event.error ?? event.message));
  });
  // Closing is silent, and the lock alone would not say which calls had been started.
  self.close = () => die('the worker called close()');

  const ready = (lock?: string) => post([TAG, Kind.Ready, lock]);
  const lock = `${TAG}:worker:${Math.random()}`;
  const holdForLife = () => new Promise(() => ready(lock));
  // Only secure contexts have locks, and a sandboxed page is refused them.
  if (navigator.locks) navigator.locks.request(lock, holdForLife).catch(() => ready());
  else ready();
}
