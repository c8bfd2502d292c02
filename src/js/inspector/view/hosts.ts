import type { Hosts } from '../record/hosts.js';
import { colorIndex } from './colors.js';
import { element, section, setHidden, setText } from './dom.js';
import { amount, plural, time } from './format.js';
import { List, setName } from './list.js';

/** Each partition's limit and back-off. */
export class HostsView {
  private readonly _list = new List(['name', 'tasks', 'limit', 'back-off']);
  private readonly _reading = element('span', 'reading');
  readonly _element = section('Hosts', this._reading, this._list._element);

  _update({ _listed: hosts, _total: total }: Hosts): void {
    setHidden(this._element, !total);
    setText(this._reading, total > hosts.length ? `${hosts.length} of ${amount(total)}` : '');
    this._list._show(hosts, (row, host) => {
      const { _source: source, _name: name, _limit: most, _backOff: backOff } = host;
      const shown = name.replace(/^https?:\/\//, '');
      setName(row.name, shown, colorIndex(source), `${name} in ${source._name}`);
      const kind = host._isLearned ? 'learned limit' : 'limit';
      const limit = most < Infinity ? `${kind} ${amount(most)}` : 'no limit';
      setText(row.tasks, plural(host._tasks, 'task'));
      setText(row.limit, limit);
      setText(row['back-off'], backOff ? `backs off ${time(backOff)}` : '');
    });
  }
}
