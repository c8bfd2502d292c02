/** A figure counts only if the work behind it was done. */
export function expectCount(what: string, actual: number, expected: number): void {
  if (actual !== expected) throw new Error(`${what}: expected ${expected}, got ${actual}`);
}

/** Checks the results of adding one to each of 0, 1, … `size` - 1. */
export function expectIncrements(results: readonly unknown[], size: number): void {
  let right = 0;
  while (results[right] === right + 1) right++;
  expectCount('right results, in order', right, size);
}

export function pick<T>(choices: Record<string, T>, name: string): T {
  const choice = choices[name];
  if (choice === undefined) {
    throw new RangeError(`unknown name "${name}"; choose from ${Object.keys(choices).join(', ')}`);
  }
  return choice;
}
