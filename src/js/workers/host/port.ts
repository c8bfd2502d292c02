/** The pool's end of a worker, whatever kind of thread that is. */

import type { FromWorker, ToWorker } from '../protocol.js';

export interface Port {
  /** Throws if the message cannot be cloned. */
  _post(message: ToWorker, transfer?: Transferable[]): void;
  /** Says whether the worker is to keep its process alive. */
  _setBusy?(isBusy: boolean): void;
  /** Ends the worker. Nothing more is heard of it. */
  _close(): void;
}

export interface PortListener {
  _onMessage(message: FromWorker): void;
  /** The worker is of no more use, and could not say so itself. */
  _onFault(message: string, options?: ErrorOptions): void;
}

/** Starts a worker. If that fails at once, it throws an error that says why. */
export type OpenPort = (listener: PortListener) => Port;

export const FAILED_TO_START = 'the worker failed to start';
export const UNREADABLE = 'a result could not be read from the worker';
