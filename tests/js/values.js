export const range = (length) => Array.from({ length }, (_, index) => index);
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const boom = new Error('boom');
export function fail() {
  throw boom;
}

/** Lehmer's generator, scrambled first so that neighbouring seeds part at once. */
export function seeded(seed) {
  const modulus = 2 ** 31 - 1;
  let state = (Math.imul(seed + 1, 0x9e3779b1) >>> 1) % modulus || 1;
  const next = () => (state = (state * 48_271) % modulus) / modulus;
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  return {
    between,
    chance: (probability) => next() < probability,
    pick: (choices) => choices[between(0, choices.length - 1)],
  };
}
