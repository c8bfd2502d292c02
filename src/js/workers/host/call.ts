import type { Attempt } from '../../core/attempt.js';
import type { Attempts } from '../../core/attempts.js';
import type { Core } from '../../core/core.js';
import { type Context, within } from '../../support/context.js';
import { withLabel } from '../../task/label.js';
import type { Sender } from '../../task/record.js';
import type { Task } from '../../task/task.js';
import { type Handler, NO_CALL, Wants } from '../protocol.js';

/** What a call needs of the worker that it is for. */
export interface Callee {
  readonly _attempts: Attempts;
  readonly _core: Core;
  readonly _number: number;
  _cancel(call: Call): void;
  /** Ends the worker, and fails what it may have started. */
  _retire(error: Error): void;
}

/** The arguments of each task whose buffers have come back from a worker. Its own are detached. */
const returned = new WeakMap<Task, [args: unknown[], transfer: Transferable[]]>();

/** An attempt that runs in a worker. */
export class Call implements Attempt {
  _abandoned = false;
  _context?: Context;
  /** What its worker knows it by, and the call that it is to follow there. */
  _number = NO_CALL;
  _follows = NO_CALL;
  /** Its worker's journal mentions it. */
  _mayHaveStarted = false;
  /** Its worker will never start it, but has its buffers. */
  _isStranded = false;
  _arguments: unknown[];
  _transfer: Transferable[] | undefined = undefined;
  _wants = 0;
  private _isAnnounced = false;
  /** It has buffers to move, or arguments that a worker would have to clone again to isolate. */
  readonly _goesAlone: boolean = false;
  /** The task forgets it on settling, which may be long before the call ends. */
  readonly _sender: Sender | undefined = undefined;

  constructor(
    readonly _task: Task,
    readonly _id: number,
    readonly _callee: Callee,
    readonly _handler: Handler,
  ) {
    this._arguments = _task._arguments();
    const lazy = _task._lazy;
    if (!lazy) return;
    const { transfer, timeout = Infinity, onYield } = lazy._options ?? {};
    if (transfer?.length)
      [this._arguments, this._transfer] = returned.get(_task) ?? [this._arguments, transfer];
    this._wants = (timeout < Infinity ? Wants.Start : 0) | (onYield ? Wants.Yields : 0);
    this._goesAlone = !!this._transfer || lazy._isLarge;
    this._sender = lazy._sender;
  }

  _stop(): void {
    this._callee._cancel(this);
  }

  /** Its worker has started it. Word of that may come twice, or only with its outcome. */
  _announce(): void {
    const { _task: task } = this;
    const core = this._callee._core;
    if (this._isAnnounced || this._abandoned || !core._hears('task:start', task)) return;
    this._isAnnounced = true;
    within(this._context, () => core._emit(task, 'task:start', task, this._callee._number));
  }

  /** With an error of the pool's own. */
  _fail(error: Error): void {
    this._end(true, withLabel(this._task, error));
  }

  _end(failed: boolean, value: unknown): void {
    this._callee._attempts._end(this, failed, value);
  }

  /** The worker never started it. */
  _putBack(): void {
    this._callee._attempts._putBack(this);
  }

  _takeBuffers(args: unknown[], transfer: Transferable[]): void {
    if (!this._abandoned) returned.set(this._task, [args, transfer]);
  }
}
