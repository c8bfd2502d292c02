/** The part of `probe` that needs no page. */

export const sleep = (duration) => new Promise((resolve) => setTimeout(resolve, duration));

/** Holds the thread, as real work does. */
export function spin(duration) {
  const end = performance.now() + duration;
  while (performance.now() < end);
}

/** Browsers mask errors made by a driver's script, so tests throw from here. */
export function fail(message) {
  throw new Error(message);
}

export async function failLater(message) {
  await sleep(0);
  fail(message);
}
