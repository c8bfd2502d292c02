/** Where the camera goes, and what it sees. */
import { range, seededRandom } from '../harness/numbers.ts';
import { GESTURE, VIEW } from './plan.ts';

/** `x` and `y` are in tiles of its zoom level. */
export interface Camera {
  zoom: number;
  x: number;
  y: number;
}

export interface Tile extends Camera {
  key: string;
}

const START: Camera = { zoom: 13, x: 6040, y: 3428 };

/** A gesture gives the camera for each progress from 0 to 1. */
type Gesture = (progress: number) => Camera;

/** Between a third of the screen's width and all of it, in any direction. */
function pan(from: Camera, random: () => number): Gesture {
  const angle = 2 * Math.PI * random();
  const length = (VIEW.width * (1 + 2 * random())) / 3;
  return (progress) => ({
    zoom: from.zoom,
    x: from.x + progress * length * Math.cos(angle),
    y: from.y + progress * length * Math.sin(angle),
  });
}

/** One level in or out. The tiles change level half way through. */
function zoom(from: Camera, random: () => number): Gesture {
  const levels = random() < 0.5 ? 1 : -1;
  const to = { zoom: from.zoom + levels, x: from.x * 2 ** levels, y: from.y * 2 ** levels };
  return (progress) => (progress < 0.5 ? from : to);
}

/** Pans and zooms in turn. Returns the camera for each time since the start. */
export function planTrip(seed: number, length: number): (time: number) => Camera {
  const random = seededRandom(seed);
  let from = START;
  const gestures = range(length).map((index) => {
    const gesture = (index % 2 === 0 ? pan : zoom)(from, random);
    from = gesture(1);
    return gesture;
  });
  return (time) => {
    const index = Math.min(Math.floor(time / GESTURE), length - 1);
    return gestures[index](Math.min(1, time / GESTURE - index));
  };
}

export function tilesInView(camera: Camera): Tile[] {
  const span = (centre: number, extent: number) => {
    const first = Math.floor(centre - extent / 2);
    return range(Math.ceil(centre + extent / 2) - first).map((index) => first + index);
  };
  const { zoom } = camera;
  return span(camera.y, VIEW.height).flatMap((y) =>
    span(camera.x, VIEW.width).map((x) => ({ zoom, x, y, key: `${zoom}/${x}/${y}` })),
  );
}

export function distance(tile: Tile, camera: Camera): number {
  return Math.hypot(tile.x + 0.5 - camera.x, tile.y + 0.5 - camera.y);
}
