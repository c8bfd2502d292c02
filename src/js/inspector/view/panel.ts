import type { Recording } from '../record/recording.js';
import { button, element, scroller, setText } from './dom.js';
import { FramesView } from './frames.js';
import { HostsView } from './hosts.js';
import { JobsView } from './jobs.js';
import { mount } from './mount.js';
import { QueuesView } from './queues.js';
import { StepsView } from './steps.js';
import { WorkersView } from './workers.js';

/** The sections, under a bar of controls. It lasts until its signal aborts. */
export class Panel {
  _isInView = true;
  /** False under `display: none`, and outside the document. */
  private _hasBox = true;
  private _isPaused = false;
  private _isCollapsed = false;
  private readonly _frames: FramesView;
  private readonly _workers: WorkersView;
  private readonly _jobs: JobsView;
  private readonly _queues = new QueuesView();
  private readonly _hosts = new HostsView();
  private readonly _steps = new StepsView();
  private readonly _pause: HTMLElement;
  private readonly _collapse: HTMLElement;
  private readonly _body: HTMLElement;
  private readonly _host: HTMLElement;

  constructor(
    private readonly _recording: Recording,
    container: Element | undefined,
    signal: AbortSignal,
    /** Called when `_isLive` may have changed. */
    private readonly _onChange: () => void,
  ) {
    this._frames = new FramesView(_recording._frames, signal);
    this._workers = new WorkersView(_recording, signal);
    this._jobs = new JobsView(_recording, signal);
    const column = (...views: { _element: HTMLElement }[]) =>
      element('div', 'column', ...views.map((view) => view._element));
    const columns = [
      column(this._frames, this._workers, this._hosts),
      column(this._queues, this._steps),
    ];
    this._body = element(
      'div',
      'scroller body',
      scroller('readings', 'Readings', ...columns),
      this._jobs._element,
    );

    const clear = button('Clear', signal, () => this._clear());
    this._pause = button('Pause', signal, () => this._togglePaused());
    this._collapse = button('Inspector', signal, () => this._setCollapsed(!this._isCollapsed));
    this._collapse.setAttribute('aria-expanded', 'true');
    const bar = element('div', 'bar', element('h2', '', this._collapse), clear, this._pause);
    const panel = element('div', 'panel', bar, this._body);
    // One queue has too little to fill two columns.
    panel.classList.toggle('several', _recording._sources.length > 1);
    panel.setAttribute('role', 'region');
    panel.setAttribute('aria-label', 'framelane inspector');
    panel.addEventListener('keydown', (event) => this._onKey(event), { signal });

    this._host = mount(panel, container, signal, (hasBox, isInView) => {
      [this._hasBox, this._isInView] = [hasBox, isInView];
      _onChange();
    });
  }

  /** Whether it wants news. */
  _isLive(): boolean {
    return this._hasBox && !this._isPaused && !this._isCollapsed;
  }

  _showFigures(): void {
    const recording = this._recording;
    this._frames._update();
    this._workers._update();
    this._jobs._update();
    this._queues._update(recording._counts);
    this._hosts._update(recording._hosts);
    this._steps._update(recording._steps._steps, recording._frames._budget());
  }

  _showCharts(): void {
    this._frames._draw();
    this._workers._draw();
    this._jobs._draw();
  }

  private _clear(): void {
    this._recording._clear();
    this._showFigures();
    this._showCharts();
  }

  private _togglePaused(): void {
    this._isPaused = !this._isPaused;
    setText(this._pause, this._isPaused ? 'Resume' : 'Pause');
    this._host.toggleAttribute('paused', this._isPaused);
    this._onChange();
  }

  private _setCollapsed(isCollapsed: boolean): void {
    this._body.hidden = this._isCollapsed = isCollapsed;
    this._collapse.setAttribute('aria-expanded', `${!isCollapsed}`);
    this._host.toggleAttribute('collapsed', isCollapsed);
    this._onChange();
  }

  private _onKey(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || this._isCollapsed) return;
    event.stopPropagation();
    this._collapse.focus();
    this._setCollapsed(true);
  }
}
