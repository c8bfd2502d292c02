import type { QueueStatus, TaskReport } from '../../index.js';
import { isManager, type Source } from './source.js';

/** How many tasks of each queue are asked what they wait for. */
export const LIMIT = 250;

export type Reason = NonNullable<TaskReport['waitingFor']> | 'start';

export const reasonOf = (report: TaskReport): Reason => report.waitingFor ?? 'start';

/** How one queue stood at the last sample. */
export interface Counts {
  readonly _source: Source;
  readonly _state: 'paused' | 'disposed' | undefined;
  readonly _priorities: QueueStatus[];
  readonly _running: number;
  readonly _waiting: number;
  readonly _stopping: number;
  readonly _reasons: Map<Reason, number>;
  /** Waiting tasks beyond the limit, whose reasons are not known. */
  readonly _unexamined: number;
}

export function count(source: Source, reports: TaskReport[]): Counts {
  const { _queue: queue } = source;
  const priorities = queue.status;
  const reasons = new Map<Reason, number>();
  let [examined, stopping, running, waiting] = [0, 0, 0, 0];
  for (const report of reports) {
    if (report.state === 'stopping') stopping++;
    if (report.state !== 'waiting') continue;
    examined++;
    reasons.set(reasonOf(report), (reasons.get(reasonOf(report)) ?? 0) + 1);
    if (report.worker === undefined) continue;
    // To `status`, a call that waits inside its worker is running.
    const priority = isManager(queue) ? 'worker' : report.task.priority;
    const row = priorities.find((row) => row.priority === priority);
    if (row?.running) [row.running, row.size] = [row.running - 1, row.size + 1];
  }
  for (const row of priorities) [running, waiting] = [running + row.running, waiting + row.size];
  return {
    _source: source,
    _state: queue.disposed ? 'disposed' : queue.paused ? 'paused' : undefined,
    _priorities: priorities.filter((row) => row.size + row.running > 0),
    _running: running,
    _waiting: waiting,
    _stopping: stopping,
    _reasons: reasons,
    _unexamined: reports.length < LIMIT ? 0 : Math.max(0, waiting - examined),
  };
}
