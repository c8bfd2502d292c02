import * as fc from 'fast-check';

/**
 * An array that is generated at its full length, and shrinks by dropping items before it simplifies
 * any. `fc.array` mixes the two and starts over after each success, which is slow for long ones.
 */
class Sequence extends fc.Arbitrary {
  #item;
  #length;

  constructor(item, length) {
    super();
    this.#item = item;
    this.#length = length;
  }

  generate(random) {
    return new fc.Value(
      Array.from({ length: this.#length }, () => this.#item.generate(random).value),
    );
  }

  canShrinkWithoutContext(value) {
    return Array.isArray(value) && value.every((item) => this.#item.canShrinkWithoutContext(item));
  }

  /** `progress` says where the last success was. After one, a further round may find more. */
  *shrink(items, progress) {
    let { size = items.length, start = 0, index = 0 } = progress ?? {};
    for (; size > 0; size >>= 1, start = 0) {
      for (; start < items.length; start += size) {
        yield new fc.Value(items.toSpliced(start, size), { size, start });
      }
    }
    for (; index < items.length; index++) {
      for (const { value } of this.#item.shrink(items[index])) {
        yield new fc.Value(items.with(index, value), { size: 0, index });
      }
    }
    if (progress) yield* this.shrink(items);
  }
}

export const sequence = (item, length) => new Sequence(item, length);
