import { abortError, noteCancellation } from './reasons.js';
import type { TaskQueue, TaskRecord } from './record.js';
import { announce, setOutcome } from './settle.js';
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
  private readonly _withdrawn: TaskRecord[] = [];
  private readonly _orphans: Iterable<TaskRecord>[] = [];
  private readonly _queues = new Set<TaskQueue | undefined>();
  private _lastQueue: TaskQueue | undefined = undefined;

  constructor(private _reason: unknown) {
    noteCancellation(_reason);
  }

  /** Takes an unsettled task out of its queue. It runs none of the application's code. */
  _withdraw(task: TaskRecord): void {
    const queue = task._queue;
    if (queue !== this._lastQueue) this._queues.add((this._lastQueue = queue));
    queue?._abandon(task);
    setOutcome(task, State.Aborted, this._reason);
    this._withdrawn.push(task);
    if (task._lazy?._children) this._orphans.push(task._lazy._children);
  }

  _withdrawAll(tasks: Iterable<TaskRecord | undefined>): void {
    for (const task of tasks) if (task && !task._isSettled()) this._withdraw(task);
  }

  _announce(): void {
    // The list grows as it is walked, so a chain of any depth needs no stack.
    for (const children of this._orphans) this._withdrawAll(children);
    this._withdrawn.forEach((task) => this._announceOne(task));
    for (const queue of this._queues) queue?._reconcile();
  }

  private _announceOne(task: TaskRecord): void {
    // A DOMException takes microseconds to make, so they share one, made only if it will be seen.
    const isSeen = task._promise ?? task._lazy?._controller ?? task._lazy?._listeners;
    if (isSeen && task._value === undefined) task._value = this._reason ??= abortError();
    announce(task);
  }
}
