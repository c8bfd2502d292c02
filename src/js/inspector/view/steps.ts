import type { Step } from '../record/steps.js';
import { colorIndex } from './colors.js';
import { section, setAttribute, setHidden, setText } from './dom.js';
import { time } from './format.js';
import { List, setName } from './list.js';

/** The longest steps. Those that would not fit the budget stand out. */
export class StepsView {
  private readonly _list = new List(['name', 'duration']);
  readonly _element = section('Longest steps', '', this._list._element);

  _update(steps: Step[], budget: number | 'auto' | undefined): void {
    setHidden(this._element, !steps.length);
    this._list._show(steps, (row, { _source: source, _name: name, _duration: duration }) => {
      setName(row.name, name, colorIndex(source), `${name} in ${source._name}`);
      setText(row.duration, time(duration));
      const isOver = typeof budget === 'number' && duration > budget;
      setAttribute(row.duration, 'data-tone', isOver ? 'warning' : '');
    });
  }
}
