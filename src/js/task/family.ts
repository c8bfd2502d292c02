/** Changes of priority and rank, which pass from a task to its descendants. */

import type { TaskPriority } from './names.js';
import type { TaskRecord } from './record.js';

export function setPriority(task: TaskRecord, priority: TaskPriority): void {
  task._queue?._priorities._checkMove(priority);
  for (const member of family(task, 'priority')) {
    if (member === task || member._inherits(priority)) {
      member._priority = priority;
      member._queue?._move(member, priority);
    }
  }
  reconcile(task, 'priority');
}

export function setRank(task: TaskRecord, rank: number): void {
  applyRank(task, rank);
  task._queue?._reconcile();
}

/** Leaves the task's own queue to be reconciled, which a caller with many tasks does once. */
export function applyRank(task: TaskRecord, rank: number): void {
  if (rankAlone(task, rank)) return;
  for (const member of family(task, 'rank')) rankOne(member, rank);
  reconcile(task, 'rank');
}

/** Ranks a task unless it has children, and says whether it did. No listener is called. */
export function rankAlone(task: TaskRecord, rank: number): boolean {
  if (task._lazy?._children?.size) return false;
  rankOne(task, rank);
  return true;
}

function rankOne(task: TaskRecord, rank: number): void {
  if (task.rank === rank) return;
  task._lazyState()._rank = rank;
  task._queue?._rerank(task, rank);
}

/** A new head of the line may pass a gate that the old one did not. */
function reconcile(task: TaskRecord, trait: 'priority' | 'rank'): void {
  for (const member of family(task, trait)) member._queue?._reconcile();
}

/** The task, and those of its descendants that were not given a `trait` of their own. */
function family(task: TaskRecord, trait: 'priority' | 'rank'): TaskRecord[] {
  const members = [task];
  for (const member of members) {
    for (const child of member._lazy?._children ?? []) {
      if (!child._isSettled() && child._lazy?._options?.[trait] === undefined) members.push(child);
    }
  }
  return members;
}
