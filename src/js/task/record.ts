/** What is kept about a task, and the little that a task knows of its queue. */

import type { Context } from '../support/context.js';
import type { Deferred } from '../support/deferred.js';
import type { Listeners } from '../support/listeners.js';
import type { TaskPriority } from './names.js';
import type { OwnOptions, RetryOptions } from './own-options.js';
import type { State } from './state.js';

/** The id of a task that the engine does not hold. */
export const NO_ID = -1;

/** A `Task`, as the functions that it is built on see it. */
export interface TaskRecord {
  readonly name: string | undefined;
  /** Only a job has one. */
  readonly key?: string | number;
  readonly rank: number;
  readonly attempt: number;
  /** Not the same object where this is an attempt's view of the task. */
  readonly _self: TaskRecord;
  /** The signal of the attempt, if anyone has asked for it. */
  readonly _takenSignal: AbortSignal | undefined;
  /** Those who have requested it, if it is a job; the job, if it is one of those. */
  readonly _callers?: Iterable<TaskRecord>;
  readonly _job?: TaskRecord;
  _context?: Context;
  _priority: TaskPriority;
  _action: unknown;
  _value: unknown;
  _state: State;
  _queue: TaskQueue | undefined;
  _id: number;
  _lazy: LazyState | undefined;
  _deferred: Deferred | undefined;
  _isSettled(): boolean;
  _lazyState(): LazyState;
  /** The result, error or reason. */
  _outcome(): unknown;
  /** Whether the task follows its parent to that priority. */
  _inherits(priority: TaskPriority): boolean;
  /** For tasks that belong to something. Returns whether that observes a failure. */
  _onSettled?(): boolean;
  /** For a task that errors are to speak of by more than its name. */
  _label?(): string;
  /** For a task whose outcome its callers cannot share: one for each. */
  _copyOutcome?(count: number): unknown[];
}

export interface TaskQueue {
  readonly _name: string | undefined;
  readonly _priorities: {
    /** Whether a task here follows its parent to that priority. */
    _canInherit(priority: TaskPriority): boolean;
    /** Throws unless a task here may be moved to that priority. */
    _checkMove(priority: TaskPriority): void;
  };
  /** Only in a queue where a parent lends its slot. */
  readonly _lending?: {
    _setLinked(parent: TaskRecord, child: TaskRecord, isLinked: boolean): void;
  };
  _move(task: TaskRecord, priority: TaskPriority): void;
  _rerank(task: TaskRecord, rank: number): void;
  /** Throws if the task could then never start. */
  _reweigh?(task: TaskRecord, weight: number): void;
  /** Cancels a task if it waits and no one has to be told, and says whether it did. */
  _drop(task: TaskRecord, reason: unknown): boolean;
  /** Gives up a task's place, or its work. */
  _abandon(task: TaskRecord): void;
  /** Tells the queue's listeners. Returns whether they observe a failure. */
  _onSettled(task: TaskRecord): boolean;
  /** Follows every change, or every run of them. */
  _reconcile(): void;
}

/** Stands for another queue, which has passed a task on. */
export interface Sender {
  /** Returns whether a failure was observed. */
  _onSettled(task: TaskRecord): boolean;
  readonly _listeners: Listeners | undefined;
}

/** Many tasks may share them, so they never change. */
export interface CheckedOptions extends Readonly<OwnOptions> {
  readonly signal?: AbortSignal;
  readonly parent?: TaskRecord;
  readonly retry?: RetryOptions;
  /** Set by `yield()` alone. */
  readonly continuation?: boolean;
}

/** What only some tasks need. It is made on first use, so that a plain task stays small. */
export class LazyState {
  _options: CheckedOptions | undefined = undefined;
  _rank = 0;
  _weight = 1;
  _attempt = 1;
  /** The last attempt is over, and the next start is another. */
  _retrying = false;
  /** Of a worker task: its arguments take a while to clone. */
  _isLarge = false;
  _uuid: string | undefined = undefined;
  _controller: AbortController | undefined = undefined;
  _listeners: Listeners | undefined = undefined;
  /** Unsettled tasks that have this one as their `parent`. */
  _children: Set<TaskRecord> | undefined = undefined;
  /** See nesting.ts. */
  _lenders: Map<TaskRecord, number> | undefined = undefined;
  /** Work that has been given up, and has yet to be told. */
  _abandoned: { _stop(): void } | undefined = undefined;
  _sender: Sender | undefined = undefined;
}
