/**
 * Douglas-Peucker: appends to `output` those points of `line` (x, y, x, y, …) that are needed
 * to stay within `tolerance` of it.
 */
export function simplify(line: number[], tolerance: number, output: number[]): void {
  output.push(line[0], line[1]);
  let start = 0;
  const ends = [line.length - 2];
  while (ends.length > 0) {
    const end = ends[ends.length - 1];
    let farthest = 0;
    let greatest = tolerance ** 2;
    for (let point = start + 2; point < end; point += 2) {
      const distance = squaredDistance(line, point, start, end);
      if (distance <= greatest) continue;
      greatest = distance;
      farthest = point;
    }
    if (farthest > 0) {
      ends.push(farthest);
    } else {
      output.push(line[end], line[end + 1]);
      start = end;
      ends.pop();
    }
  }
}

/** From a point to a segment, each given by its index in `line`. */
function squaredDistance(line: number[], point: number, start: number, end: number): number {
  const x = line[point] - line[start];
  const y = line[point + 1] - line[start + 1];
  const dx = line[end] - line[start];
  const dy = line[end + 1] - line[start + 1];
  const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy || 1)));
  return (x - along * dx) ** 2 + (y - along * dy) ** 2;
}
