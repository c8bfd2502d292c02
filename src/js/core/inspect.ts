import { NONE, Reason, Standing } from '../engine/generated/constants.js';
import * as engine from '../engine/generated/engine.js';
import type { Handle } from '../engine/create.js';
import type { Task } from '../task/task.js';
import { type Attempt, taskOf } from './attempt.js';

/**
 * What one task is doing, or waiting for.
 *
 * @example
 * ```ts
 * import { Pool, type TaskReport } from 'framelane';
 *
 * const pool = new Pool();
 * const later = pool.run(() => 'done', { name: 'later', delay: 20 });
 * const reports: TaskReport[] = pool.inspect();
 * console.log(reports[0]?.task.name, reports[0]?.waitingFor, await later); // later delay done
 * ```
 */
export interface TaskReport {
  task: Task;
  /** `'stopping'`: cancelled or timed out, but its work still holds a slot. */
  state: 'waiting' | 'running' | 'stopping';
  /** What keeps a waiting task from starting. One that is about to start has nothing here. */
  waitingFor?:
    | 'frame'
    | 'slot'
    | 'partition'
    | 'weight'
    | 'rate'
    | 'shared'
    | 'worker'
    | 'delay'
    | 'retry'
    | 'back-off'
    | 'resume'
    | 'online';
  /** How long that will last, where it is known. */
  remaining?: number;
  partition?: string;
  /** The number of the worker that it has been sent to, from 0. */
  worker?: number;
}

type WaitingFor = TaskReport['waitingFor'];

const REASONS: Record<Reason, WaitingFor> = {
  [Reason.Slot]: 'slot',
  [Reason.BackOff]: 'back-off',
  [Reason.Partition]: 'partition',
  [Reason.Weight]: 'weight',
  [Reason.Rate]: 'rate',
  [Reason.Shared]: 'shared',
  [Reason.Worker]: 'worker',
};

type Fields = [id: number, standing: Standing, reason: Reason, until: number, worker: number];
const FIELDS = 5;

/** @internal `held` is what the tasks that their owner keeps from starting wait for. */
export function inspect(
  handle: Handle,
  entries: (Task | Attempt | undefined)[],
  limit: number,
  held: WaitingFor,
): TaskReport[] {
  const now = performance.now();
  const fields = engine.inspect(handle, limit, now);
  const reports: TaskReport[] = [];
  for (let at = 0; at < fields.length; at += FIELDS) {
    const [id, standing, reason, until, worker] = [...fields.subarray(at, at + FIELDS)] as Fields;
    const entry = entries[id];
    // It has ended, and the engine is about to hear of that.
    if (!entry) continue;
    const task = taskOf(entry);
    const partition = task._lazy?._options?.partition;
    const report: TaskReport = { task, state: stateOf(standing) };
    const waitingFor = standing === Standing.Held ? held : causeOf(task, standing, reason);
    if (waitingFor) report.waitingFor = waitingFor;
    if (until < Infinity) report.remaining = Math.max(0, until - now);
    if (partition !== undefined) report.partition = partition;
    if (worker !== NONE) report.worker = worker;
    reports.push(report);
  }
  return reports;
}

function stateOf(standing: Standing): TaskReport['state'] {
  if (standing === Standing.Running) return 'running';
  return standing === Standing.Stopping ? 'stopping' : 'waiting';
}

function causeOf(task: Task, standing: Standing, reason: Reason): WaitingFor {
  if (standing === Standing.Frame) return 'frame';
  if (standing === Standing.Paused) return 'resume';
  if (standing === Standing.Sleeping) return task._lazy?._retrying ? 'retry' : 'delay';
  return REASONS[reason];
}
