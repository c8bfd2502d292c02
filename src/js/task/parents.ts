/** Joining a parent, and leaving it. A task that succeeds leaves its children to its own parent. */

import { nest } from './nesting.js';
import type { CheckedOptions, LazyState, TaskRecord } from './record.js';
import { State } from './state.js';

/** In O(1), unless the task has children already: a parent need not have been enrolled. */
export function checkParent(task: TaskRecord, parent: TaskRecord | undefined): void {
  if (!parent || (parent._self !== task && !task._lazy?._children?.size)) return;
  const ancestors = new Set([parent._self]);
  for (const ancestor of ancestors) {
    for (const next of ancestor._callers ?? [ancestor._lazy?._options?.parent]) {
      if (next) ancestors.add(next._self);
    }
  }
  if (ancestors.has(task)) {
    throw new TypeError('parent must not be the task itself, or one of its descendants');
  }
}

/** The same options, with the nearest ancestor that has not succeeded as the parent. */
export function withHeir(options: CheckedOptions): CheckedOptions {
  while (options.parent && hasSucceeded(options.parent)) {
    const { parent, priority, rank } = options.parent._lazy?._options ?? {};
    // What the old parent did not follow, its child does not either.
    options = {
      ...options,
      parent,
      priority: options.priority ?? priority,
      rank: options.rank ?? rank,
    };
  }
  return options;
}

/** The view of an earlier attempt has not, whatever became of its task. */
function hasSucceeded({ attempt, _self: task }: TaskRecord): boolean {
  return task._state === State.Done && attempt === task.attempt;
}

export function adopt({ _self: parent }: TaskRecord, child: TaskRecord): void {
  (parent._lazyState()._children ??= new Set()).add(child);
  nest(parent, child, 1);
}

/** For a task that has settled, and is still in its queue. Unless it succeeded, it has no child left. */
export function leaveFamily(task: TaskRecord, lazy: LazyState): void {
  lazy._options?.parent?._lazy?._children?.delete(task);
  if (task._state === State.Done && lazy._children) {
    for (const child of lazy._children) {
      const own = child._lazyState();
      const { parent: heir } = (own._options = withHeir(own._options as CheckedOptions));
      if (heir) adopt(heir, child);
      nest(task, child, -1);
    }
    lazy._children = undefined;
  }
  lazy._lenders = undefined;
}
