import type { Queue } from 'framelane';
import { find, setText } from '../shared/dom.ts';

/** The number of tasks that fills a meter. */
const FULL = 40;

/** Returns a function that shows, in each `[data-priority]` row, the tasks left in `queues`. */
export function queueMeters(parent: Element, queues: () => Queue[]): () => void {
  const meters = [...parent.querySelectorAll<HTMLElement>('[data-priority]')].map((row) => ({
    priority: row.dataset.priority,
    bar: find('.bar', HTMLElement, row),
    count: find('.count', HTMLElement, row),
  }));

  return () => {
    const rows = queues().flatMap((queue) => queue.status);
    for (const { priority, bar, count } of meters) {
      const tasks = rows
        .filter((row) => row.priority === priority)
        .reduce((sum, row) => sum + row.size + row.running, 0);
      bar.style.scale = `${Math.min(tasks / FULL, 1)} 1`;
      setText(count, String(tasks));
    }
  };
}
