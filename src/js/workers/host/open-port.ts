import { FUNCTION_WORKER_SOURCE } from '../../engine/generated/function-worker.js';
import { builtIn, type NodeWorker } from '../../support/node.js';
import * as is from '../../support/validate.js';
import { describe } from '../errors.js';
import { USE_EXPOSE } from '../protocol.js';
import { connectNodeWorker } from './node-port.js';
import { FAILED_TO_START, type Port, type PortListener } from './port.js';
import { connectWebWorker } from './web-port.js';

export type CreateWorker = () => Worker | NodeWorker;

interface TrustedTypes {
  createPolicy(name: string, rules: object): { createScriptURL(url: string): string };
}

const NAME = 'framelane';

let functionWorkerUrl: string | undefined;

/** Starts a worker with `create`, or else one that runs only functions. */
export function openPort(create: CreateWorker | undefined, listener: PortListener): Port {
  let worker;
  try {
    worker = (create ?? createFunctionWorker)();
    if (!worker?.terminate) throw is.invalid('what create returns', 'a Worker', worker);
  } catch (cause) {
    throw new Error(`${FAILED_TO_START}: ${describe(cause)}${create ? '' : `; ${USE_EXPOSE}`}`, {
      cause,
    });
  }
  if ('unref' in worker) return connectNodeWorker(worker, listener);
  // Browsers do not say why a worker failed to load.
  const likelyCause = create
    ? 'its script or one of its imports may be missing, blocked, or have a syntax error'
    : `a content security policy may forbid blob: workers; if so, ${USE_EXPOSE}`;
  return connectWebWorker(worker, listener, likelyCause);
}

function createFunctionWorker(): Worker | NodeWorker {
  const threads = builtIn('worker_threads');
  // Electron gives a page both kinds, and only the web's works there.
  if (threads && !('document' in globalThis && 'Worker' in globalThis)) {
    const url = new URL(`data:text/javascript,${encodeURIComponent(FUNCTION_WORKER_SOURCE)}`);
    return new threads.Worker(url, { name: NAME });
  }
  try {
    // Chromium starts no module worker from a blob in a sandboxed frame, or on `file:`.
    return new Worker((functionWorkerUrl ??= createScriptUrl()), { name: NAME });
  } catch (cause) {
    const isUntrusted = cause instanceof TypeError && 'trustedTypes' in globalThis;
    const needed = isUntrusted ? `a Trusted Types policy named "${NAME}"` : 'blob: workers';
    throw new Error(`the content security policy must allow ${needed}`, { cause });
  }
}

function createScriptUrl(): string {
  const script = new Blob(['"use strict";', FUNCTION_WORKER_SOURCE], { type: 'text/javascript' });
  const url = URL.createObjectURL(script);
  const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
  try {
    return (
      trustedTypes?.createPolicy(NAME, { createScriptURL: () => url }).createScriptURL(url) ?? url
    );
  } catch {
    // The page allows no policy of that name. If it also demands one, the worker will say so.
    return url;
  }
}
