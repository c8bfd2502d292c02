/** Draws a span from `start` until now, on a track of the browser's performance panel. */
export function traceSpan(label: string, start: number, color: string): void {
  const name = `framelane: ${label}`;
  performance.measure(name, { start, detail: { devtools: { track: 'framelane', color } } });
  // The panel and any observer have it by now, and the page's own buffer has no bound.
  performance.clearMeasures(name);
}
