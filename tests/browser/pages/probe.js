/** What tests use inside the page, as the global `probe`. */

export const sleep = (duration) => new Promise((resolve) => setTimeout(resolve, duration));

/** Holds the thread, as real work does. */
export function spin(duration) {
  const end = performance.now() + duration;
  while (performance.now() < end);
}

export async function frames(count) {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

/** Counts the browser's frames from now on, independently of any manager. */
export function countFrames() {
  const counter = { frame: 0 };
  requestAnimationFrame(function count() {
    counter.frame++;
    requestAnimationFrame(count);
  });
  return counter;
}

/** Collects whatever reaches the window as an uncaught error or an unhandled rejection. */
export function watchUncaught() {
  const uncaught = { errors: [], rejections: [] };
  addEventListener('error', (event) => uncaught.errors.push(String(event.error)));
  addEventListener('unhandledrejection', (event) => uncaught.rejections.push(String(event.reason)));
  return uncaught;
}
