import type { Attempt } from '../../core/attempt.js';
import type { Attempts } from '../../core/attempts.js';
import type { Sender } from '../../task/record.js';
import type { Task } from '../../task/task.js';
import type { Handler } from '../protocol.js';

/** What a call needs of the worker that it is for. */
export interface Callee {
  readonly _attempts: Attempts;
  _cancel(call: Call): void;
  /** Ends the worker, and fails what it may have started. */
  _retire(error: Error): void;
}

/** An attempt that runs in a worker. */
export class Call implements Attempt {
  _abandoned = false;
  /** Its place in the batch that was sent. */
  _position = 0;
  /** The task forgets it on settling, which may be long before the call ends. */
  readonly _sender: Sender | undefined;

  constructor(
    readonly _task: Task,
    readonly _id: number,
    readonly _callee: Callee,
    readonly _handler: Handler,
    readonly _arguments: unknown[],
  ) {
    this._sender = _task._lazy?._sender;
  }

  _stop(): void {
    this._callee._cancel(this);
  }

  _end(failed: boolean, value: unknown): void {
    this._callee._attempts._end(this, failed, value);
  }

  /** The worker never started it. */
  _putBack(): void {
    this._callee._attempts._putBack(this);
  }
}
