import { element } from './dom.js';

/** A canvas that the stylesheet sizes, painted in CSS pixels and sharp on any screen. */
export class Chart {
  readonly _element = element('canvas');
  _width = 0;
  _height = 0;
  private readonly _context = this._element.getContext('2d');
  private _scale = 1;
  private _color = '';

  /** `onResize` is to paint it again, and must not change its size. */
  constructor(signal: AbortSignal, onResize: () => void) {
    // Asking for the size while painting would force a layout of the application's page.
    const observer = new ResizeObserver((entries) => {
      for (const { contentRect: box } of entries)
        [this._width, this._height] = [box.width, box.height];
      onResize();
    });
    observer.observe(this._element);
    signal.addEventListener('abort', () => observer.disconnect());
  }

  _clear(): void {
    const canvas = this._element;
    this._scale = devicePixelRatio;
    this._color = '';
    const width = Math.round(this._width * this._scale);
    const height = Math.round(this._height * this._scale);
    if (canvas.width === width && canvas.height === height)
      this._context?.clearRect(0, 0, width, height);
    else [canvas.width, canvas.height] = [width, height];
  }

  /** On whole device pixels, and at least one of them. */
  _fill(color: string, x: number, y: number, width: number, height: number): void {
    const { _context: context, _scale: scale } = this;
    if (!context) return;
    if (color !== this._color) context.fillStyle = this._color = color;
    const [left, top] = [Math.round(x * scale), Math.round(y * scale)];
    const [right, bottom] = [Math.round((x + width) * scale), Math.round((y + height) * scale)];
    context.fillRect(left, top, Math.max(1, right - left), Math.max(1, bottom - top));
  }
}
