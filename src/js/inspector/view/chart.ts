import { element } from './dom.js';

/** No text is narrower than this many pixels a character, and hardly any is wider than the other. */
const NARROWEST = 3;
const WIDEST = 7;

/** A canvas that the stylesheet sizes, painted in CSS pixels and sharp on any screen. */
export class Chart {
  readonly _element = element('canvas');
  _width = 0;
  _height = 0;
  private readonly _context = this._element.getContext('2d');
  private _scale = 1;
  private _color = '';
  private _fontFamily = 'sans-serif';
  private _hasFont = false;

  /** `onResize` is to paint it again, and must not change its size. */
  constructor(signal: AbortSignal, onResize: () => void) {
    // Asking for these while painting would force a layout of the application's page.
    const observer = new ResizeObserver((entries) => {
      for (const { contentRect: box } of entries)
        [this._width, this._height] = [box.width, box.height];
      this._fontFamily = getComputedStyle(this._element).fontFamily || this._fontFamily;
      this._hasFont = false;
      if (this._width) onResize();
    });
    observer.observe(this._element);
    signal.addEventListener('abort', () => observer.disconnect());
  }

  _clear(): void {
    const canvas = this._element;
    this._scale = devicePixelRatio;
    const width = Math.round(this._width * this._scale);
    const height = Math.round(this._height * this._scale);
    if (canvas.width === width && canvas.height === height)
      return this._context?.clearRect(0, 0, width, height);
    [canvas.width, canvas.height] = [width, height];
    [this._color, this._hasFont] = ['', false];
  }

  /** On whole device pixels, and at least one of them. */
  _fill(color: string, x: number, y: number, width: number, height: number): void {
    const scale = this._scale;
    const left = Math.round(x * scale);
    const top = Math.round(y * scale);
    const across = Math.max(1, Math.round((x + width) * scale) - left);
    const down = Math.max(1, Math.round((y + height) * scale) - top);
    this._using(color)?.fillRect(left, top, across, down);
  }

  /** Bars that stand on `bottom`, side by side across the chart. Equal neighbours are one rectangle. */
  _bars(color: string, heights: number[], bottom: number): void {
    const pitch = this._width / heights.length;
    let first = 0;
    heights.forEach((height, index) => {
      if (heights[index + 1] === height) return;
      if (height)
        this._fill(color, first * pitch, bottom - height, (index + 1 - first) * pitch, height);
      first = index + 1;
    });
  }

  /** `y` is the middle of the line. Text that is wider than `room` loses its middle. */
  _write(color: string, text: string, x: number, y: number, room: number): void {
    const { _scale: scale } = this;
    const context = this._using(color);
    if (!context) return;
    if (!this._hasFont) context.font = `${11 * scale}px ${this._fontFamily}`;
    this._hasFont = true;
    let shown = text;
    for (let keep = Math.min(text.length, room / NARROWEST); shown.length * WIDEST > room;) {
      if (keep < text.length) shown = `${text.slice(0, keep / 3)}…${text.slice(-1 - keep / 1.5)}`;
      const fit = (room * scale) / context.measureText(shown).width;
      if (fit >= 1 || keep < 1) break;
      keep = Math.min(keep - 1, keep * fit - 1);
    }
    context.fillText(shown, Math.round(x * scale), Math.round((y + 4) * scale), room * scale);
  }

  private _using(color: string): CanvasRenderingContext2D | null {
    const context = this._context;
    if (context && color !== this._color) context.fillStyle = this._color = color;
    return context;
  }
}
