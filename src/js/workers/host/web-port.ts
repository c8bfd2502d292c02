import { type FromWorker, isMessage, Kind } from '../protocol.js';
import { FAILED_TO_START, type Port, type PortListener, UNREADABLE } from './port.js';

export function connectWebWorker(
  worker: Worker,
  listener: PortListener,
  likelyCause: string,
): Port {
  const life = new AbortController();
  const { signal } = life;
  let ready = false;

  function onMessage({ data }: MessageEvent): void {
    if (!isMessage(data)) return;
    const message = data as FromWorker;
    if (message[1] === Kind.Ready) onReady(message[2]);
    listener._onMessage(message);
  }

  function onReady(lock: string | undefined): void {
    ready = true;
    // No event says that a worker has ended, but its lock then comes free.
    const onEnd = () =>
      signal.aborted || listener._onFault('the worker ended: it was closed or terminated');
    if (lock) navigator.locks.request(lock, { signal }, onEnd).catch(() => {});
  }

  function onError(event: ErrorEvent): void {
    // Once it is ready, the worker reports its own errors, with what it had started.
    if (ready) return;
    event.preventDefault();
    listener._onFault(
      `${FAILED_TO_START}: ${event.message ? `${event.message}; ` : ''}${likelyCause}`,
    );
  }

  worker.addEventListener('message', onMessage, { signal });
  worker.addEventListener('messageerror', () => listener._onFault(UNREADABLE), { signal });
  worker.addEventListener('error', onError, { signal });
  return {
    _post: (message, transfer) => worker.postMessage(message, transfer && { transfer }),
    _close() {
      life.abort();
      worker.terminate();
    },
  };
}
