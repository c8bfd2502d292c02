import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isolateArguments } from '../../src/js/workers/thread/isolate.ts';

const cloneable = fc.anything({
  maxDepth: 2,
  withBigInt: true,
  withBoxedValues: true,
  withDate: true,
  withMap: true,
  withSet: true,
  withSparseArray: true,
  withTypedArray: true,
});

/** Holes and named fields can make up for each other in number. */
const oddArray = fc
  .tuple(
    fc.sparseArray(fc.integer(), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom('a', '-1', '1.5'), fc.integer()),
  )
  .map(([items, fields]) => Object.assign(items, fields));

test('a call that shares a message gets just what structuredClone gives, and no object of the others', () => {
  const isSame = fc.property(fc.array(fc.oneof(cloneable, oddArray), { maxLength: 2 }), (args) => {
    const received = structuredClone(args);
    const isolated = isolateArguments([...received]);
    expect(isolated).toStrictEqual(received);
    expect(isolated.map((value) => Object.keys(value ?? {}))).toEqual(
      received.map((value) => Object.keys(value ?? {})),
    );
    expect(isolated.filter((value) => Object(value) === value && received.includes(value))).toEqual(
      [],
    );
  });
  fc.assert(isSame, { seed: 1, numRuns: 3000 });
});
