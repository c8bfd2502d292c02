import type { Entry, FromWorker } from '../protocol.js';

/** What a worker needs of the platform that it runs on. */
export interface Port {
  readonly _clock: { now(): number };
  /** Throws if the message cannot be cloned. */
  _post(message: FromWorker, transfer?: Transferable[]): void;
  _listen(listener: PortListener): void;
  /** Resolves once the messages that have arrived have been handed to the listener. */
  _readMessages(): Promise<unknown>;
  /** Makes a channel for a journal. `port2` is sent to the pool. */
  _createChannel(): { port1: JournalWriter; port2: MessagePort };
  /** Imports source text as a module, which needs no `eval`. */
  _import(source: string): Promise<unknown>;
  /** Takes a lock that comes free when the worker ends, if it needs one and can, and calls back. */
  _holdLock(then: (lock?: string) => void): void;
}

export interface PortListener {
  /** Any message, the application's own included. */
  _onMessage(data: unknown): void;
  _onUnreadable(): void;
  /** An error or a rejection that nothing caught. */
  _onError(error: unknown): void;
  /** The application wants the worker to end, and has said so by this `call`. */
  _onClose(call: string): void;
}

export interface JournalWriter {
  postMessage(entry: Entry): void;
  close(): void;
}
