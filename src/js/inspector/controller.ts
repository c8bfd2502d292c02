import type { BaseQueue } from '../index.js';
import { Recording } from './record/recording.js';
import { Panel } from './view/panel.js';

/** Between two drawings it rests this many times as long as one takes, so a slow device gets fewer. */
const REST = 800;
const SHORTEST_REST = 50;
const LONGEST_REST = 1000;
/** Changing any text costs a layout and a paint, and figures that change faster cannot be read. */
const SAMPLE_INTERVAL = 500;

/** Decides when to record, and when to show what has been recorded. */
export class Controller {
  private readonly _recording: Recording;
  private readonly _panel: Panel;
  private readonly _lifetime = new AbortController();
  /** There is one for as long as it records. */
  private _frameRequest: number | undefined = undefined;
  private _drawnAt = -Infinity;
  private _sampledAt = -Infinity;
  /** A moving average, which starts from a slow device's. */
  private _drawingTime = 1;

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
    // Either the first picture, or the one that stays while nothing is recorded.
    this._recording._sample();
    if (!isWanted) this._stop();
    this._panel._showFigures();
    this._panel._showCharts();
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
    const rest = Math.min(Math.max(REST * this._drawingTime, SHORTEST_REST), LONGEST_REST);
    const untilSample = this._sampledAt + Math.max(SAMPLE_INTERVAL, rest) - time;
    // The charts are always drawn with the figures, which they have to agree with.
    if (untilSample > 0 && Math.min(time - this._drawnAt, untilSample) < rest) return;
    if (untilSample <= 0) this._recording._sample();
    this._draw(time);
    if (untilSample > 0) return;
    this._sampledAt = time;
    // Last, since writing on a canvas makes the browser lay out whatever has changed.
    this._panel._showFigures();
  };

  private _draw(time: number): void {
    const start = performance.now();
    this._panel._showCharts();
    this._drawingTime += (performance.now() - start - this._drawingTime) / 4;
    this._drawnAt = time;
  }
}
