import type { Listeners } from '../support/listeners.js';
import { jobKeyOf } from '../task/label.js';
import type { Task } from '../task/task.js';
import type { QueueOptions } from './options.js';

/** How many tracks have had each name. Queues that share one still get a track each. */
const namesakes = new Map<string, number>();

/** One queue's track in the browser's performance panel. */
export class Track {
  private readonly _name: string;

  constructor(name: string) {
    const count = (namesakes.get(name) ?? 0) + 1;
    namesakes.set(name, count);
    this._name = count > 1 ? `${name} ${count}` : name;
  }

  /** Draws each attempt of the queue, from its start until it settles or fails. */
  _followAttempts(listeners: Listeners): void {
    const begun = new WeakMap<Task, [title: string, start: number]>();
    const end = (task: Task, outcome: string = task.status) => {
      const [title, start] = begun.get(task) ?? [];
      if (!begun.delete(task)) return;
      const { priority, attempt } = task;
      const color = outcome === 'done' ? 'primary' : outcome === 'abort' ? 'tertiary' : 'error';
      this._draw(title as string, { start }, color, { priority, attempt, outcome });
    };
    const begin = (task: Task) => begun.set(task, [titleOf(task) ?? 'task', performance.now()]);
    listeners._add('task:start', begin, false);
    listeners._add('task:retry', (_: unknown, task: Task) => end(task, 'retry'), false);
    for (const event of ['task:process', 'worker-task:process', 'task:cancel'])
      listeners._add(event, end, false);
  }

  /** Draws a span, which ends now unless it says otherwise. A worker's goes on a track of its own. */
  _draw(
    title: string,
    span: PerformanceMeasureOptions,
    color: string,
    facts: object = {},
    worker?: number,
  ): void {
    const name = `framelane: ${title}`;
    const track = worker === undefined ? this._name : `${this._name}: worker ${worker}`;
    const properties = Object.entries(facts).map((fact) => fact.map(String));
    const devtools = { trackGroup: 'framelane', track, color, properties };
    performance.measure(name, { ...span, detail: { devtools } });
    // The panel and any observer have it by now, and the page's own buffer has no bound.
    performance.clearMeasures(name);
  }
}

/** `fallback` names the track of a queue that has no name. */
export function trackFor({ name, trace }: QueueOptions, fallback: string): Track | undefined {
  return trace ? new Track(name ?? fallback) : undefined;
}

/** A stage begins with its job's key, so that a search for that finds them all. */
export function titleOf(task: Task): string | undefined {
  const [key, { name }] = [jobKeyOf(task), task];
  if (key === undefined || 'key' in task) return name;
  return name === undefined ? `${key}` : `${key} · ${name}`;
}
