/** The element that `selector` names, checked to be of the expected kind. */
export function find<E extends Element>(
  selector: string,
  kind: new () => E,
  within: ParentNode = document,
): E {
  const element = within.querySelector(selector);
  if (!(element instanceof kind)) throw new TypeError(`"${selector}" is not an ${kind.name}`);
  return element;
}

/** Writes only a change, so that a steady reading costs no layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** A colour of the stylesheet, for drawing on a canvas: `themeColor('good')`. */
export function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function context2d(
  canvas: HTMLCanvasElement,
  settings?: CanvasRenderingContext2DSettings,
): CanvasRenderingContext2D {
  const context = canvas.getContext('2d', settings);
  if (!context) throw new Error('this browser gave no 2D canvas');
  return context;
}

/** Calls `draw` in every frame, for as long as the page lives. */
export function everyFrame(draw: (time: number) => void): void {
  requestAnimationFrame(function frame(time) {
    requestAnimationFrame(frame);
    draw(time);
  });
}
