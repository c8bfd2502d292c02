import { labelOf } from './label.js';
import type { TaskQueue, TaskRecord } from './record.js';
import { abortError, announce, setOutcome } from './settle.js';
import { State } from './state.js';

export function cancel(task: TaskRecord, reason: unknown): void {
  if (!task._queue?._drop(task, reason)) cancelAll([task], reason);
}

export function cancelAll(tasks: Iterable<TaskRecord | undefined>, reason: unknown): void {
  const cancellation = new Cancellation(reason);
  cancellation._withdrawAll(tasks);
  cancellation._announce();
}

/**
 * Cancels any number of tasks, with their descendants. All are withdrawn before any is announced. So
 * no listener sees a queue half emptied, and what a listener enrols is not swept away with the rest.
 */
export class Cancellation {
  /**
   * The tasks form a list through their `_action`, which they have no more use for. An array that
   * grew with them would set off the garbage collector.
   */
  private readonly _head: Pick<TaskRecord, '_action'> = { _action: undefined };
  private _tail = this._head;
  private _isReasonSeen = false;
  private readonly _orphans: Iterable<TaskRecord>[] = [];
  private readonly _queues = new Set<TaskQueue | undefined>();

  /** Without a `label`, a default reason names the first task: the others go because it does. */
  constructor(
    private _reason: unknown,
    private readonly _label?: string,
  ) {}

  /** A DOMException takes microseconds to make, so they share one, made only if it will be seen. */
  _sharedReason(): unknown {
    if (this._reason !== undefined) return this._reason;
    return (this._reason = abortError(this._label ?? labelOf(this._head._action as TaskRecord)));
  }

  /** Cancels a task that its queue has let go of. It runs none of the application's code. */
  _add(task: TaskRecord): void {
    const lazy = task._lazy;
    setOutcome(task, State.Aborted, this._reason);
    this._tail = this._tail._action = task;
    if (task._deferred ?? lazy?._listeners ?? lazy?._controller) this._isReasonSeen = true;
    if (lazy?._children) this._orphans.push(lazy._children);
  }

  /** Takes those that are unsettled out of their queues, and adds them. */
  _withdrawAll(tasks: Iterable<TaskRecord | undefined>): void {
    for (const task of tasks) {
      if (!task || task._isSettled()) continue;
      this._queues.add(task._queue);
      task._queue?._abandon(task);
      this._add(task);
    }
  }

  _announce(): void {
    // The list grows as it is walked, so a chain of any depth needs no stack.
    for (const children of this._orphans) this._withdrawAll(children);
    const reason = this._isReasonSeen ? this._sharedReason() : this._reason;
    announceFrom(this._head._action as Link, reason);
    for (const queue of this._queues) queue?._reconcile();
  }
}

type Link = TaskRecord | undefined;

function announceFrom(first: Link, reason: unknown): void {
  for (let task = first, next; task; task = next) {
    next = task._action as Link;
    task._action = undefined;
    task._value ??= reason;
    announce(task);
  }
}
