import { builtIn } from '../../support/node.js';
import { importAsData } from './import-source.js';
import type { Port } from './port.js';

/** A thread of `node:worker_threads`, if this is one. */
export function nodePort(): Port | undefined {
  const parent = builtIn('worker_threads')?.parentPort;
  const [process, timers] = [builtIn('process'), builtIn('timers')];
  if (!parent || !process || !timers) return undefined;
  return {
    _clock: performance,
    _post: (message, transfer) => parent.postMessage(message, transfer as never[]),
    _createChannel: () => new MessageChannel(),
    // The first may run in the very turn of the event loop that has read the last message.
    _readMessages: () =>
      new Promise<void>((resolve) => timers.setImmediate(() => timers.setImmediate(resolve))),
    _import: importAsData,
    // The pool hears of its end as an event. The rest of the worker's script may yet throw.
    _holdLock: (then) => void timers.setImmediate(then),

    _listen(listener) {
      parent.on('message', (data: unknown) => listener._onMessage(data));
      parent.on('messageerror', () => listener._onUnreadable());
      process.on('uncaughtException', (error: unknown) => listener._onError(error));
      process.on('unhandledRejection', (reason: unknown) => listener._onError(reason));
      // As with `close` on the web, the pool ends it once it has what was sent ahead back.
      Reflect.set(process, 'exit', (code = 0) => {
        const call = `process.exit(${code})`;
        listener._onClose(call);
        throw new Error(call);
      });
    },
  };
}
