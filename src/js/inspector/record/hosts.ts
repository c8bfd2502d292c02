import { isPool, shorten, type Source } from './source.js';

const MOST_HOSTS = 6;

/** A partition of a pool. */
export interface Host {
  readonly _source: Source;
  readonly _name: string;
  readonly _limit: number;
  readonly _isLearned: boolean;
  readonly _tasks: number;
  readonly _backOff: number;
}

export interface Hosts {
  /** Those that back off, then the busiest. They keep the order in which the pools list them. */
  readonly _listed: Host[];
  readonly _total: number;
}

export function listHosts(sources: Source[]): Hosts {
  const all = sources.flatMap((source) => {
    const { _queue: queue } = source;
    if (!isPool(queue) || queue.disposed) return [];
    return queue.partitions.map(({ name, limit, tasks, backOff }) => ({
      _source: source,
      _name: name === undefined ? source._name : shorten(name),
      _limit: limit,
      _isLearned: queue.concurrency === 'auto',
      _tasks: tasks,
      _backOff: backOff,
    }));
  });
  const byNeed = [...all].sort((a, b) => b._backOff - a._backOff || b._tasks - a._tasks);
  const chosen = new Set(byNeed.slice(0, MOST_HOSTS));
  return { _listed: all.filter((host) => chosen.has(host)), _total: all.length };
}
