import { TAG } from '../protocol.js';
import type { Port } from './port.js';

/** The global scope of a Web Worker. */
export function webPort(): Port {
  return {
    // Looking it up costs as much as reading it.
    _clock: performance,
    _post: (message, transfer) => postMessage(message, transfer && { transfer }),
    _createChannel: () => new MessageChannel(),
    _raise: (error) => reportError(error),

    _listen(listener) {
      addEventListener('message', ({ data }) => listener._onMessage(data));
      addEventListener('messageerror', () => listener._onUnreadable());
      addEventListener('error', (event) => {
        event.preventDefault();
        listener._onError(event.message, event.error ?? event.message);
      });
      // Closing is silent, and the lock alone would not say which calls had been started.
      self.close = () => listener._onClose();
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
