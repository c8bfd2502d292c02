import type { TaskRecord } from './record.js';

/**
 * What the action of a task that can be retried is given in place of the task. An attempt that is
 * over may run on beside the next, and must not take that one's signal or add to its stages.
 */
export function viewOfAttempt<K extends TaskRecord & { signal: AbortSignal }>(task: K): K {
  const { attempt, signal } = task;
  const own = { attempt, signal, _takenSignal: signal };
  return new Proxy(task, {
    get: (_, name): unknown => Reflect.get(Object.hasOwn(own, name) ? own : task, name),
    // What it holds is no longer what the task is charged for.
    set: (_, name, value) =>
      (name === 'weight' && attempt !== task.attempt) || Reflect.set(task, name, value),
  });
}
