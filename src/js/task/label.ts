/** How errors and traces speak of a task. */

import type { LazyState, TaskRecord } from './record.js';

/** As much of a task as its label is made from, which is known before it is enrolled. */
type Named = Pick<TaskRecord, 'name'> &
  Partial<Pick<TaskRecord, 'key' | '_callers' | '_queue' | '_label'>> & {
    readonly _lazy: Pick<LazyState, '_options'> | undefined;
  };

/** The task that waits for this one. One that several have requested gives the first of theirs. */
export function parentOf(task: Named): TaskRecord | undefined {
  for (const holder of task._callers ?? [task]) {
    const parent = holder._lazy?._options?.parent;
    if (parent) return parent._self;
  }
  return undefined;
}

/** Looking further for each task of a long chain would take quadratic time. */
const DEEPEST_STAGE = 16;

/** The key of the job that the task is, or is a stage of. */
export function jobKeyOf(task: Named | undefined): string | number | undefined {
  for (let depth = 0; task && task.key === undefined && depth < DEEPEST_STAGE; depth++)
    task = parentOf(task);
  return task?.key;
}

export function queueLabel(name: string | undefined): string {
  return name === undefined ? 'this queue' : `queue "${name}"`;
}

const UNNAMED = 'the task';

/** As much as is known of: `task "decode" of job "3/4/2" in queue "workers"`. */
export function labelOf(task: Named, queue = task._queue?._name): string {
  const key = jobKeyOf(task);
  const own = task._label?.() ?? (task.name === undefined ? UNNAMED : `task "${task.name}"`);
  const job = `job "${key}"`;
  const subject = key === undefined ? own : task.key === undefined ? `${own} of ${job}` : job;
  return queue === undefined ? subject : `${subject} in ${queueLabel(queue)}`;
}

/** An error of the package's own, which many tasks may share, for one of them. */
export function withLabel(task: Named, error: Error, queue?: string): Error {
  const label = labelOf(task, queue);
  // Any other class is the application's.
  const Kind = [Error, RangeError].find((Kind) => error.constructor === Kind);
  if (label === UNNAMED || !Kind) return error;
  return Object.assign(new Kind(`${label}: ${error.message}`, error), error);
}

/** A failure as a queue that has a name reports it. */
export function asReported(label: string, failure: unknown): unknown {
  const message = failure instanceof Error ? failure.message : undefined;
  if (message?.startsWith(label)) return failure;
  return new Error(`${label} failed${message ? `: ${message}` : ''}`, { cause: failure });
}
