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
    set: (_, name, value) => Reflect.set(task, name, value),
  });
}
