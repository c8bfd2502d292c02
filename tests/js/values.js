export const range = (length) => Array.from({ length }, (_, index) => index);
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const boom = new Error('boom');
export function fail() {
  throw boom;
}
