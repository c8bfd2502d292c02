import type { Job } from '../record/jobs.js';
import { element, scroller, setAttribute } from './dom.js';
import { describe } from './job-text.js';

/** Empty boxes over the waterfall. They make it scroll, and give each row its tooltip and its text. */
export class JobRows {
  private readonly _list = element('div');
  readonly _element = scroller('rows', 'Jobs, latest first', this._list);
  private readonly _rows: HTMLElement[] = [];
  private _described: HTMLElement[] = [];

  /** Describes only the jobs from `from` to `to`. What it said of any others would go stale. */
  _update(jobs: Job[], from: number, to: number, now: number): void {
    const rows = this._rows;
    for (const row of rows.splice(jobs.length)) row.remove();
    while (rows.length < jobs.length) rows.push(this._list.appendChild(element('div')));

    const wanted = rows.slice(from, to);
    for (const row of this._described) {
      if (wanted.includes(row)) continue;
      row.removeAttribute('role');
      row.removeAttribute('title');
    }
    this._described = wanted;
    wanted.forEach((row, index) => {
      setAttribute(row, 'role', 'img');
      setAttribute(row, 'title', describe(jobs[from + index] as Job, now));
    });
  }
}
