import type { BaseQueue } from '../index.js';
import { Recording } from './record/recording.js';
import { Panel } from './view/panel.js';

/** Drawing is most of what the inspector costs. */
const DRAW_INTERVAL = 100;
/** Figures that change more often than this cannot be read. */
const SAMPLE_INTERVAL = 250;

/** Decides when to record, and when to show what has been recorded. */
export class Controller {
  private readonly _recording: Recording;
  private readonly _panel: Panel;
  private readonly _lifetime = new AbortController();
  /** There is one for as long as it records. */
  private _frameRequest: number | undefined = undefined;
  private _drawnAt = -Infinity;
  private _sampledAt = -Infinity;

  constructor(queues: readonly BaseQueue[], container: Element | undefined) {
    const { signal } = this._lifetime;
    const reconcile = () => this._reconcile();
    this._recording = new Recording(queues);
    this._panel = new Panel(this._recording, container, signal, reconcile);
    document.addEventListener('visibilitychange', reconcile, { signal });
    reconcile();
  }

  _dispose(): void {
    this._lifetime.abort();
    this._stop();
  }

  private _reconcile(): void {
    const isWanted = this._panel._isLive() && !document.hidden;
    if (isWanted === (this._frameRequest !== undefined)) return;
    if (isWanted) this._start();
    // Either it is the first picture, or the one that stays while nothing is recorded.
    this._recording._sample();
    this._panel._showFigures();
    this._panel._showCharts();
    if (!isWanted) this._stop();
  }

  private _start(): void {
    this._recording._start();
    this._frameRequest = requestAnimationFrame(this._onFrame);
  }

  private _stop(): void {
    if (this._frameRequest === undefined) return;
    cancelAnimationFrame(this._frameRequest);
    this._frameRequest = undefined;
    this._recording._stop();
  }

  private readonly _onFrame = (time: number): void => {
    this._frameRequest = requestAnimationFrame(this._onFrame);
    this._recording._onFrame(time);
    // Scrolled away, it still records: on a phone, one uses the page and then scrolls to the panel.
    if (!this._panel._isInView) return;
    const isDrawDue = time - this._drawnAt >= DRAW_INTERVAL;
    // The two take different frames, unless frames are so slow that a sample would never get one.
    if (time - this._sampledAt >= SAMPLE_INTERVAL + (isDrawDue ? DRAW_INTERVAL : 0)) {
      this._sampledAt = time;
      this._recording._sample();
      this._panel._showFigures();
    }
    if (isDrawDue) {
      this._drawnAt = time;
      this._panel._showCharts();
    }
  };
}
