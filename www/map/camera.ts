import type { PanZoom } from '../shared/gestures.ts';
import {
  clamp,
  latitudeAt,
  longitudeAt,
  MAX_ZOOM,
  mercatorX,
  mercatorY,
  scaleAt,
  zoomAt,
} from './mercator.ts';

export interface View {
  zoom: number;
  latitude: number;
  longitude: number;
}

/** Which part of the world an element shows. The world always fills the element. */
export class Camera implements PanZoom {
  width = 0;
  height = 0;
  scale = 1;
  /** The middle of the view, on the unit square. */
  #x = 0.5;
  #y = 0.5;

  constructor(element: HTMLElement) {
    const measure = () => {
      this.width = element.clientWidth;
      this.height = element.clientHeight;
      this.zoom(1, 0, 0);
    };
    measure();
    new ResizeObserver(measure).observe(element);
  }

  /** From the world's left edge to the view's, in pixels. */
  get left(): number {
    return this.#x * this.scale - this.width / 2;
  }

  get top(): number {
    return this.#y * this.scale - this.height / 2;
  }

  get view(): View {
    return {
      zoom: zoomAt(this.scale),
      latitude: latitudeAt(this.#y),
      longitude: longitudeAt(this.#x),
    };
  }

  set view({ zoom, latitude, longitude }: View) {
    this.#setScale(scaleAt(zoom));
    this.#centre(mercatorX(longitude), mercatorY(latitude));
  }

  pan(dx: number, dy: number): void {
    this.#centre(this.#x - dx / this.scale, this.#y - dy / this.scale);
  }

  zoom(factor: number, x: number, y: number): void {
    const before = this.scale;
    this.#setScale(before * factor);
    const growth = this.scale / before - 1;
    this.pan((this.width / 2 - x) * growth, (this.height / 2 - y) * growth);
  }

  #setScale(scale: number): void {
    this.scale = clamp(scale, Math.max(this.width, this.height, 1), scaleAt(MAX_ZOOM));
  }

  #centre(x: number, y: number): void {
    const [marginX, marginY] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    this.#x = clamp(x, marginX, 1 - marginX);
    this.#y = clamp(y, marginY, 1 - marginY);
  }
}
