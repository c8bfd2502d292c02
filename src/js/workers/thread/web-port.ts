import { TAG } from '../protocol.js';
import { importAsData, importUrl } from './import-source.js';
import type { Port } from './port.js';

/** The global scope of a Web Worker. */
export function webPort(): Port {
  const { port1, port2 } = new MessageChannel();
  return {
    // Looking it up costs as much as reading it.
    _clock: performance,
    _post: (message, transfer) => postMessage(message, transfer && { transfer }),
    _createChannel: () => new MessageChannel(),

    // Nested timers wait 4 ms each, and WebKit passes a message through the page's thread, which may be
    // rendering. Whichever comes first will do.
    _readMessages: () =>
      new Promise((resolve) => {
        port1.onmessage = resolve;
        port2.postMessage(0);
        setTimeout(resolve);
      }),

    // Policies allow a blob sooner than data, but WebKit imports none on `file:`.
    _import: (source) => importAsBlob(source).catch(() => importAsData(source)),

    _listen(listener) {
      addEventListener('message', ({ data }) => listener._onMessage(data));
      addEventListener('messageerror', () => listener._onUnreadable());
      addEventListener('error', (event) => {
        event.preventDefault();
        listener._onError(event.error ?? event.message);
      });
      addEventListener('unhandledrejection', (event) => {
        event.preventDefault();
        listener._onError(event.reason);
      });
      // Closing is silent, and the lock alone would not say which calls had been started.
      self.close = () => listener._onClose('close()');
    },

    _holdLock(then) {
      const lock = `${TAG}:worker:${Math.random()}`;
      const holdForLife = () => new Promise(() => then(lock));
      // Only secure contexts have locks, and a sandboxed page is refused them.
      if (navigator.locks) navigator.locks.request(lock, holdForLife).catch(() => then());
      else then();
    },
  };
}

function importAsBlob(source: string): Promise<unknown> {
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  return importUrl(url).finally(() => URL.revokeObjectURL(url));
}
