/**
 * Who waits for whom, through any number of queues.
 *
 * A task knows its _lenders_: along each line of ancestors, the nearest in each queue that lends
 * slots. A job may be reached by many lines, so each lender is counted once for each parent or caller
 * that passes it down. A queue is told when a task of its own gains or loses a lender of its own.
 */

import type { TaskRecord } from './record.js';

/** `child` has come to be waited for by `parent`, or with -1 is no longer. */
export function nest(parent: TaskRecord, child: TaskRecord, change: 1 | -1): void {
  for (const lender of parent._lazy?._lenders?.keys() ?? []) {
    if (lender._queue !== parent._queue) passDown(lender, child, change);
  }
  if (parent._queue?._lending) passDown(parent, child, change);
}

function passDown(lender: TaskRecord, first: TaskRecord, change: 1 | -1): void {
  // The list grows as it is walked, so a chain of any depth needs no stack.
  const reached = [first];
  for (const task of reached) {
    const lenders = (task._lazyState()._lenders ??= new Map<TaskRecord, number>());
    const count = (lenders.get(lender) ?? 0) + change;
    if (count) lenders.set(lender, count);
    else lenders.delete(lender);
    if (count !== (change > 0 ? 1 : 0)) continue;
    if (task._queue !== lender._queue) {
      for (const next of task._job ? [task._job] : (task._lazy?._children ?? []))
        reached.push(next);
    } else if (!task._isSettled() && !lender._isSettled()) {
      lender._queue?._lending?._setLinked(lender, task, change > 0);
    }
  }
}
