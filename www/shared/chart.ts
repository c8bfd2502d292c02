import { context2d } from './dom.ts';

/** A canvas that the stylesheet sizes, drawn on in CSS pixels and sharp on any screen. */
export class Chart {
  readonly context: CanvasRenderingContext2D;
  width = 0;
  height = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.context = context2d(canvas);
    new ResizeObserver(() => {
      this.width = canvas.clientWidth;
      this.height = canvas.clientHeight;
      canvas.width = this.width * devicePixelRatio;
      canvas.height = this.height * devicePixelRatio;
      this.context.scale(devicePixelRatio, devicePixelRatio);
    }).observe(canvas);
  }

  clear(): void {
    this.context.clearRect(0, 0, this.width, this.height);
  }

  bar(color: string, x: number, y: number, width: number, height: number): void {
    this.context.fillStyle = color;
    this.context.fillRect(x, y, width, height);
  }
}
