import { context2d, themeColor } from '../shared/dom.ts';
import { EXTENT, LAND, RULES } from './style.ts';
import type { Tile } from './tile.ts';
import type { Batch, Label, Shapes } from './worker.ts';

const PIXELS = devicePixelRatio > 1 ? 640 : 384;

/** Draws a tile. Each `yield` is a place to stop for the frame, or for good. */
export function* paint({ canvas }: Tile, { batches, labels }: Shapes): Generator<void, void> {
  canvas.width = canvas.height = PIXELS;
  const context = context2d(canvas, { alpha: false, willReadFrequently: true });
  context.scale(PIXELS / EXTENT, PIXELS / EXTENT);
  context.lineJoin = 'round';
  context.fillStyle = LAND;
  context.fillRect(0, 0, EXTENT, EXTENT);

  for (const batch of batches) {
    drawBatch(context, batch);
    // A canvas only records commands. Reading a pixel makes it draw now, inside the budget.
    context.getImageData(0, 0, 1, 1);
    yield;
  }
  for (const label of labels) yield drawLabel(context, label);
}

function drawBatch(context: CanvasRenderingContext2D, { rule, lines }: Batch): void {
  context.beginPath();
  for (let at = 0; at < lines.length;) {
    const count = lines[at++];
    context.moveTo(lines[at++], lines[at++]);
    for (let point = 1; point < count; point++) context.lineTo(lines[at++], lines[at++]);
  }
  const { color, width } = RULES[rule];
  context.fillStyle = context.strokeStyle = color;
  if (width === undefined) return context.fill();
  context.lineWidth = width;
  context.stroke();
}

function drawLabel(context: CanvasRenderingContext2D, { name, size, x, y }: Label): void {
  context.font = `550 ${size}px 'Inter Variable', sans-serif`;
  context.textAlign = 'center';
  context.lineWidth = size / 3;
  context.strokeStyle = LAND;
  context.strokeText(name, x, y);
  context.fillStyle = themeColor('text');
  context.fillText(name, x, y);
}
