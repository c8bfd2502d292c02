/** Keeps the thread busy. Only as exact as the clock. */
export function spin(duration: number): void {
  const end = performance.now() + duration;
  while (performance.now() < end);
}
