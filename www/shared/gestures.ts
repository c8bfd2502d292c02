/** What gestures act on. Distances are CSS pixels; points are relative to the element. */
export interface PanZoom {
  /** Moves the content by this much. */
  pan(dx: number, dy: number): void;
  /** Magnifies the content by `factor`, holding the given point still. */
  zoom(factor: number, x: number, y: number): void;
}

interface Point {
  x: number;
  y: number;
}

const KEY_STEP = 120;
const KEY_PANS: Record<string, [number, number]> = {
  ArrowLeft: [KEY_STEP, 0],
  ArrowRight: [-KEY_STEP, 0],
  ArrowUp: [0, KEY_STEP],
  ArrowDown: [0, -KEY_STEP],
};
const KEY_ZOOMS: Record<string, number> = { '+': 2, '=': 2, '-': 0.5 };
const WHEEL_PIXELS_PER_DOUBLING = 300;
/** A trackpad pinch arrives as a wheel event with `ctrlKey` and far smaller deltas. */
const PINCH_PIXELS_PER_DOUBLING = 70;
const PIXELS_PER_LINE = 30;
const GLIDE_TIME = 220;
const CLICK_SLACK = 8;

/**
 * Drag, pinch, wheel, double-click, arrow keys, + and -. Give the element a `tabindex`.
 * Keys also work from its siblings, so that they go on working after a button on the map is pressed.
 * Returns a function that zooms smoothly about the middle, for buttons.
 */
export function attachGestures(element: HTMLElement, target: PanZoom): (factor: number) => void {
  const pointers = new Map<number, Point>();
  let dragged = 0;

  const locate = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const glideZoom = (
    factor: number,
    at = { x: element.clientWidth / 2, y: element.clientHeight / 2 },
  ) => {
    glide((share) => target.zoom(factor ** share, at.x, at.y));
  };

  element.style.touchAction = 'none';

  element.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    dragged = 0;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, locate(event));
  });

  element.addEventListener('pointermove', (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip([...pointers.values()]);
    pointers.set(event.pointerId, locate(event));
    const after = grip([...pointers.values()]);
    dragged += Math.hypot(after.x - before.x, after.y - before.y);
    target.pan(after.x - before.x, after.y - before.y);
    if (before.spread > 0 && after.spread > 0)
      target.zoom(after.spread / before.spread, after.x, after.y);
  });

  for (const end of ['pointerup', 'pointercancel'] as const) {
    element.addEventListener(end, (event) => pointers.delete(event.pointerId));
  }

  element.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels =
        event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
      const perDoubling = event.ctrlKey ? PINCH_PIXELS_PER_DOUBLING : WHEEL_PIXELS_PER_DOUBLING;
      glideZoom(2 ** (-pixels / perDoubling), locate(event));
    },
    { passive: false },
  );

  element.addEventListener('dblclick', (event) => {
    // Two quick drags also count as a double click.
    if (dragged < CLICK_SLACK) glideZoom(event.shiftKey ? 0.5 : 2, locate(event));
  });

  element.parentElement?.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const pan = KEY_PANS[event.key];
    const factor = KEY_ZOOMS[event.key];
    if (pan) glide((share) => target.pan(pan[0] * share, pan[1] * share));
    else if (factor) glideZoom(factor);
    else return;
    event.preventDefault();
  });

  return glideZoom;
}

/** The middle of the pointers, and how far they are from it. */
function grip(points: Point[]): Point & { spread: number } {
  const mean = (measure: (point: Point) => number) =>
    points.reduce((sum, point) => sum + measure(point), 0) / points.length;
  const x = mean((point) => point.x);
  const y = mean((point) => point.y);
  return { x, y, spread: mean((point) => Math.hypot(point.x - x, point.y - y)) };
}

/** Hands out a movement over a few frames, in shares that add up to 1, so that glides combine. */
function glide(move: (share: number) => void): void {
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) return move(1);
  const start = performance.now();
  let covered = 0;
  requestAnimationFrame(function step() {
    const eased = 1 - Math.max(0, 1 - (performance.now() - start) / GLIDE_TIME) ** 3;
    move(eased - covered);
    covered = eased;
    if (covered < 1) requestAnimationFrame(step);
  });
}
