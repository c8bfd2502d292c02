import { Attempt } from '../../queue/attempt.js';
import { State } from '../../task/state.js';
import type { Task } from '../../task/task.js';
import type { Handler } from '../protocol.js';
import type { Remote } from './remote.js';

/** An attempt that runs in a worker. */
export class RemoteAttempt extends Attempt {
  /** Its place in the batch that was sent. */
  _position = 0;

  constructor(
    task: Task,
    id: number,
    readonly _remote: Remote,
    readonly _handler: Handler,
    readonly _arguments: unknown[],
  ) {
    super(_remote._pool, task, id);
  }

  override _stop(): void {
    this._remote._cancel(this);
  }

  /** The worker never started it. */
  _putBack(): void {
    const { _queue: queue, _task: task, _id: id } = this;
    if (this._abandoned) return this._end(true, undefined);
    queue._engine.put_back(id);
    queue._entries[id] = task;
    task._state = State.Waiting;
  }
}
