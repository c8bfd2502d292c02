import type { Counts } from '../record/counts.js';
import { colorIndex } from './colors.js';
import { section, setAttribute, setText } from './dom.js';
import { amount, waitsFor } from './format.js';
import { List, setName } from './list.js';

/** Each queue's tasks, by priority and by what they wait for. */
export class QueuesView {
  private readonly _list = new List(['name', 'totals', 'priorities', 'reasons']);
  readonly _element = section('Queues', '', this._list._element);

  _update(all: Counts[]): void {
    this._list._show(all, (row, counts) => {
      const { _source: source, _priorities: priorities } = counts;
      setName(row.name, source._name, colorIndex(source));
      setText(row.totals, totalsOf(counts));
      const sums = priorities.map((of) => `${of.priority} ${amount(of.running + of.size)}`);
      const parts = priorities.map(
        (of) => `${of.priority}: ${of.running} running, ${of.size} waiting`,
      );
      setText(row.priorities, sums.join(' · '));
      setAttribute(row.priorities, 'title', parts.join('\n'));
      setText(row.reasons, reasonsOf(counts));
    });
  }
}

function totalsOf(counts: Counts): string {
  const { _running: running, _waiting: waiting, _stopping: stopping } = counts;
  const parts = Object.entries({ running, waiting, stopping })
    .filter(([, count]) => count)
    .map(([state, count]) => `${amount(count)} ${state}`);
  if (counts._state) parts.unshift(counts._state);
  return parts.join(' · ') || 'idle';
}

function reasonsOf({ _reasons: reasons, _unexamined: unexamined }: Counts): string {
  const parts = [...reasons].map(([reason, count]) => `${count} ${waitsFor(reason)}`);
  if (unexamined) parts.push(`${amount(unexamined)} not examined`);
  return parts.join(' · ');
}
