/** Who waits for whom, through any number of queues. A queue is told of the pairs that it has. */

import type { TaskQueue, TaskRecord } from './record.js';

type Neighbours = (task: TaskRecord) => Iterable<TaskRecord | undefined>;

const above: Neighbours = (task) => task._callers ?? [task._lazy?._options?.parent?._self];
const below: Neighbours = (task) => task._lazy?._children ?? [task._job];

/** In O(1), unless the task has children already: a parent need not have been enrolled. */
export function checkParent(task: TaskRecord, parent: TaskRecord | undefined): void {
  if (!parent || (parent._self !== task && isLeaf(task))) return;
  if (reach(parent._self, above).has(task)) {
    throw new TypeError('parent must not be the task itself, or one of its descendants');
  }
}

/** For a task that has just been enrolled. */
export function nest(task: TaskRecord): void {
  const { _queue: queue, _lazy: lazy } = task;
  const parent = lazy?._options?.parent;
  if (parent) setNested(parent, task, true);
  if (!queue?._nesting || !lazy?._children) return;
  queue._nesting._hasParents = true;
  for (const child of lazy._children) setNestedIn(queue, task, child, true);
}

/** Says whether `parent` and its ancestors wait for `child` and its descendants. */
export function setNested({ _self: parent }: TaskRecord, child: TaskRecord, is: boolean): void {
  if (isLeaf(child)) return setNestedIn(child._queue, parent, child, is);
  const queues = new Set(Array.from(reach(parent, above), (ancestor) => ancestor._queue));
  for (const queue of queues) setNestedIn(queue, parent, child, is);
}

function setNestedIn(
  queue: TaskQueue | undefined,
  parent: TaskRecord,
  child: TaskRecord,
  isNested: boolean,
): void {
  if (!queue?._nesting?._hasParents) return;
  const descendants = nearestIn(queue, child, below);
  for (const ancestor of nearestIn(queue, parent, above)) {
    for (const descendant of descendants) queue._nesting._setLinked(ancestor, descendant, isNested);
  }
}

function isLeaf(task: TaskRecord): boolean {
  return !task._lazy?._children?.size;
}

function nearestIn(queue: TaskQueue, start: TaskRecord, neighbours: Neighbours): TaskRecord[] {
  const reached =
    start._queue === queue
      ? [start]
      : [...reach(start, (task) => (task._queue === queue ? [] : neighbours(task)))];
  return reached.filter((task) => task._queue === queue && !task._isSettled());
}

/** `start`, and all that it leads to. The set grows as it is walked, so no depth needs a stack. */
function reach(start: TaskRecord, neighbours: Neighbours): Set<TaskRecord> {
  const reached = new Set([start]);
  for (const task of reached) for (const next of neighbours(task)) if (next) reached.add(next);
  return reached;
}
