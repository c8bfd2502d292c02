import type { BaseQueue, Pool, Task, TaskManager } from '../../index.js';

/** A queue that is being watched. */
export interface Source {
  readonly _queue: BaseQueue;
  readonly _name: string;
  /** Its place among the queues, which gives it its colour. */
  readonly _index: number;
}

/** More would not fit on screen, and a name may be a whole `data:` URL. */
const LONGEST_NAME = 200;

export const isManager = (queue: BaseQueue): queue is TaskManager => 'processLimitTime' in queue;
export const isPool = (queue: BaseQueue): queue is Pool => 'partitions' in queue;
export const isGroup = (queue: BaseQueue): boolean => 'rerank' in queue;

export function shorten(name: string): string {
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name;
}

export function nameOf(task: Task): string {
  return shorten(task.name || '(unnamed)');
}

/** A minifier renames classes. */
function kindOf(queue: BaseQueue): string {
  if (isManager(queue)) return 'TaskManager';
  if (isPool(queue)) return 'fetch' in queue ? 'Fetcher' : 'Pool';
  return isGroup(queue) ? 'TaskGroup' : 'WorkerPool';
}

export function sourcesOf(queues: readonly BaseQueue[]): Source[] {
  return [...new Set(queues)].map((queue, index) => ({
    _queue: queue,
    _name: shorten(queue.name || `${kindOf(queue)} ${index + 1}`),
    _index: index,
  }));
}
