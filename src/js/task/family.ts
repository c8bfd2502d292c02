/** Changes of priority and rank, which pass from a task to its descendants. */

import type { TaskPriority } from './names.js';
import type { Terms } from './options.js';
import type { Task } from './task.js';

export function setPriority(task: Task, priority: TaskPriority): void {
  task._queue?._checkMove(priority);
  for (const member of family(task, 'priority')) {
    const queue = member._queue;
    if (member === task || member._inherits(priority)) {
      member._priority = priority;
      queue?._engine.set_lane(member._id, queue._laneOf(priority));
    }
  }
  reconcile(task, 'priority');
}

export function setRank(task: Task, rank: number): void {
  applyRank(task, rank);
  task._queue?._reconcile();
}

/** Leaves the task's own queue to be reconciled, which a caller with many tasks does once. */
export function applyRank(task: Task, rank: number): void {
  if (!task._extras?._children?.size) return rankOne(task, rank);
  for (const member of family(task, 'rank')) rankOne(member, rank);
  reconcile(task, 'rank');
}

function rankOne(task: Task, rank: number): void {
  const extras = task._extend();
  if (extras._rank === rank) return;
  extras._rank = rank;
  task._queue?._engine.set_rank(task._id, rank);
}

/** A new head of the line may pass a gate that the old one did not. */
function reconcile(task: Task, trait: keyof Terms): void {
  for (const member of family(task, trait)) member._queue?._reconcile();
}

/** The task, and those of its descendants that were not given a `trait` of their own. */
function family(task: Task, trait: keyof Terms): Task[] {
  const members = [task];
  for (const member of members) {
    for (const child of member._extras?._children ?? []) {
      if (!child._isSettled() && child._extras?._terms?.[trait] === undefined) members.push(child);
    }
  }
  return members;
}
