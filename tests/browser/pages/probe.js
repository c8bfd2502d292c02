/** What tests use inside the page, as the global `probe`. */

import { sleep } from './work.js';

export * from './work.js';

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
