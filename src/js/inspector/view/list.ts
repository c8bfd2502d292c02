import { element, setAttribute, setText } from './dom.js';

/** Rows of cells. It reuses its elements, since making them costs more than filling them. */
export class List<Cell extends string> {
  readonly _element = element('ul');
  private readonly _rows: Record<Cell, HTMLElement>[] = [];

  /** Each cell has its name as its class. */
  constructor(private readonly _cells: Cell[]) {
    // Safari takes a list without bullets for none.
    this._element.setAttribute('role', 'list');
  }

  private _resize(length: number): void {
    while (this._rows.length > length) {
      this._rows.pop();
      this._element.lastChild?.remove();
    }
    while (this._rows.length < length) {
      const cells = this._cells.map((name) => [name, element('span', name)] as const);
      this._element.append(element('li', '', ...cells.map(([, cell]) => cell)));
      this._rows.push(Object.fromEntries(cells) as Record<Cell, HTMLElement>);
    }
  }

  _show<T>(items: readonly T[], fill: (row: Record<Cell, HTMLElement>, item: T) => void): void {
    this._resize(items.length);
    items.forEach((item, index) => fill(this._rows[index] as Record<Cell, HTMLElement>, item));
  }
}

/** A name may be cut short, so its tooltip has all of it. */
export function setName(cell: HTMLElement, name: string, color: number, tooltip = name): void {
  setText(cell, name);
  setAttribute(cell, 'title', tooltip);
  setAttribute(cell, 'data-color', `${color}`);
}
