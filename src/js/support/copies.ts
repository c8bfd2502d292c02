/** For an object that would do, had it come from this copy of the package. */
export function fromAnotherCopy(name: string): Error {
  return new TypeError(
    `${name} comes from another copy of framelane; there are two copies here, which cannot ` +
      'share tasks, so have your bundler or package manager use one',
  );
}
