/** Paints one cell. Each `yield` ends a step that is small enough to fit in a frame's budget. */

import type { Geometry, Label } from './geometry.ts';
import { CELL_SIZE } from './grid.ts';
import { clamp, zoomAt } from './mercator.ts';

type Context = CanvasRenderingContext2D;
export type Steps = Generator<void, void>;

export const LABEL_TYPEFACE = '"Inter Variable", sans-serif';

const COLORS = {
  sea: '#070d18',
  land: '#142033',
  coast: '#4a8cc7',
  border: '#566a8c',
  place: '#ffa940',
  halo: '#0a111d',
  city: '#f4f7fc',
  town: '#cfd8e8',
};
const POINTS_PER_STEP = 1000;
const PLACES_PER_STEP = 400;
const LABELS_PER_STEP = 4;
/** Places of a million people and more. */
const CITY_MAGNITUDE = 6;

export function* paint(context: Context, geometry: Geometry, scale: number): Steps {
  const { land, borders, places, labels } = geometry;
  if (land) yield* paintLand(context, land);
  if (borders) yield* strokeLines(context, borders, COLORS.border);
  if (places) yield* paintPlaces(context, places, zoomAt(scale));
  if (labels) yield* paintLabels(context, labels);
}

function* paintLand(context: Context, rings: Float32Array): Steps {
  context.fillStyle = COLORS.sea;
  context.fillRect(0, 0, CELL_SIZE, CELL_SIZE);
  trace(context, rings);
  context.fillStyle = COLORS.land;
  context.fill();
  yield;
  yield* strokeLines(context, rings, COLORS.coast);
}

function* strokeLines(context: Context, lines: Float32Array, color: string): Steps {
  context.strokeStyle = color;
  // A line one device pixel wide is drawn many times faster than any wider one.
  context.lineWidth = 1 / context.getTransform().a;
  for (let start = 0; start < lines.length; start += POINTS_PER_STEP * 2) {
    // One point more, so that each stretch joins the next.
    trace(context, lines.subarray(start, start + (POINTS_PER_STEP + 1) * 2));
    context.stroke();
    yield;
  }
}

function trace(context: Context, lines: Float32Array): void {
  context.beginPath();
  let penDown = false;
  for (let index = 0; index < lines.length; index += 2) {
    const isPoint = !Number.isNaN(lines[index]);
    if (isPoint && penDown) context.lineTo(lines[index], lines[index + 1]);
    else if (isPoint) context.moveTo(lines[index], lines[index + 1]);
    penDown = isPoint;
  }
}

/** Light adds up, so crowded regions glow as they do at night. */
function* paintPlaces(context: Context, places: Float32Array, zoom: number): Steps {
  const villageSize = clamp(0.5 * 1.24 ** (zoom - 1), 0.5, 2.6);
  context.fillStyle = COLORS.place;
  context.globalCompositeOperation = 'lighter';
  context.globalAlpha = clamp(0.085 * zoom - 0.03, 0.1, 0.8);
  for (let place = 0; place < places.length / 3; place++) {
    const [x, y] = [places[place * 3], places[place * 3 + 1]];
    const size = villageSize * 1.35 ** (places[place * 3 + 2] - 3);
    if (size < 2) {
      context.fillRect(x - size / 2, y - size / 2, size, size);
    } else {
      context.beginPath();
      context.arc(x, y, size * 0.56, 0, 2 * Math.PI);
      context.fill();
    }
    if ((place + 1) % PLACES_PER_STEP === 0) yield;
  }
  yield;
}

function* paintLabels(context: Context, labels: Label[]): Steps {
  context.textAlign = 'center';
  context.lineJoin = 'round';
  context.lineWidth = 3;
  context.strokeStyle = COLORS.halo;
  for (const [index, { name, x, y, magnitude }] of labels.entries()) {
    const isCity = magnitude >= CITY_MAGNITUDE;
    context.font = `${isCity ? '600 12px' : '500 11px'} ${LABEL_TYPEFACE}`;
    context.fillStyle = isCity ? COLORS.city : COLORS.town;
    context.strokeText(name, x, y - 7);
    context.fillText(name, x, y - 7);
    if ((index + 1) % LABELS_PER_STEP === 0) yield;
  }
  yield;
}
