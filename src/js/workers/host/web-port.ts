import { FUNCTION_WORKER_SOURCE } from '../../engine/generated/function-worker.js';
import * as is from '../../support/validate.js';
import { describe } from '../errors.js';
import { type FromWorker, isMessage, Kind, USE_EXPOSE } from '../protocol.js';
import type { Port, PortListener } from './port.js';

let functionWorkerUrl: string | undefined;

/** Starts a Web Worker with `create`, or else one that runs only functions. */
export function openWebPort(create: (() => Worker) | undefined, listener: PortListener): Port {
  // Browsers do not say why a worker failed to load.
  const likelyCause = create
    ? 'its script or one of its imports may be missing, blocked, or have a syntax error'
    : `a content security policy may forbid blob: workers; if so, ${USE_EXPOSE}`;
  const failure = (detail: string) =>
    `the worker failed to start: ${detail ? `${detail}; ` : ''}${likelyCause}`;
  try {
    const worker = (create ?? createFunctionWorker)();
    if (!worker?.postMessage) throw is.invalid('what create returns', 'a Worker', worker);
    return connect(worker, listener, failure);
  } catch (cause) {
    throw new Error(failure(describe(cause)), { cause });
  }
}

function connect(
  worker: Worker,
  listener: PortListener,
  failure: (detail: string) => string,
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
    listener._onFault(failure(event.message));
  }

  const onUnreadable = () => listener._onFault('a result could not be read from the worker');
  worker.addEventListener('message', onMessage, { signal });
  worker.addEventListener('messageerror', onUnreadable, { signal });
  worker.addEventListener('error', onError, { signal });
  return {
    _post: (message, transfer) => worker.postMessage(message, transfer && { transfer }),
    _close() {
      life.abort();
      worker.terminate();
    },
  };
}

function createFunctionWorker(): Worker {
  functionWorkerUrl ??= URL.createObjectURL(
    new Blob([FUNCTION_WORKER_SOURCE], { type: 'text/javascript' }),
  );
  return new Worker(functionWorkerUrl, { type: 'module', name: 'framelane' });
}
