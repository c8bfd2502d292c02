import type { Entry, FromWorker } from '../protocol.js';

/** What a worker needs of the platform that it runs on. */
export interface Port {
  /** Times a batch. */
  readonly _clock: { now(): number };
  /** Throws if the message cannot be cloned. */
  _post(message: FromWorker, transfer?: Transferable[]): void;
  _listen(listener: PortListener): void;
  /** Makes a channel for a journal. `port2` is sent to the pool. */
  _createChannel(): { port1: JournalWriter; port2: MessagePort };
  /** Makes `error` an uncaught one, of which the listener then hears. */
  _raise(error: unknown): void;
  /** Takes a lock that comes free when the worker ends, if it can, and calls back either way. */
  _holdLock(then: (lock?: string) => void): void;
}

export interface PortListener {
  /** Any message, the application's own included. */
  _onMessage(data: unknown): void;
  _onUnreadable(): void;
  /** An error that nothing caught. */
  _onError(message: string, error: unknown): void;
  /** The application wants the worker to end. */
  _onClose(): void;
}

export interface JournalWriter {
  postMessage(entry: Entry): void;
  close(): void;
}
