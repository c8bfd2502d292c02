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

/** Browsers mask errors made by a driver's script, so tests throw from here. */
export function fail(message) {
  throw new Error(message);
}

export async function failLater(message) {
  await sleep(0);
  fail(message);
}

const errors = [];
const rejections = [];
addEventListener('error', (event) => errors.push(String(event.error)));
addEventListener('unhandledrejection', (event) => rejections.push(String(event.reason)));

/** What has reached the global as an uncaught error or an unhandled rejection. */
export async function uncaught() {
  // Rejections are reported in a later task.
  await sleep(100);
  return { errors, rejections };
}

/** The test runner rewrites an `import()` in a test's own source. */
export const load = (url) => import(url);
