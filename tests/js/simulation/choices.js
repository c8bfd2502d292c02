/**
 * Random choices that fast-check can shrink, for tests that cannot know beforehand what they will
 * have to choose. Each is recorded as a small number, and 0 is the simplest: no, the first, the least.
 */

import * as fc from 'fast-check';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Fine enough for the rarest chance. */
const RESOLUTION = 1000;

export class Choices {
  #recorded;
  #generator;

  /** Past the end of `recorded`, choices come from `generator`, or are 0 if there is none. */
  constructor(recorded, generator) {
    this.#recorded = recorded;
    this.#generator = generator;
  }

  /** Makes the choices from the first, so that every run of a test gets the same. */
  open() {
    let position = 0;
    const next = (count, draw) => {
      if (this.#generator) this.#recorded[position] ??= draw(this.#generator);
      return (this.#recorded[position++] ?? 0) % count;
    };
    const below = (count) => count && next(count, (source) => uniformInt(source, 0, count - 1));
    return {
      between: (least, most) => least + below(most - least + 1),
      chance: (probability) =>
        probability > 0 &&
        next(2, (source) => +(uniformInt(source, 1, RESOLUTION) <= probability * RESOLUTION)) > 0,
      pick: (options) => options[below(options.length)],
    };
  }

  toJSON() {
    return this.#recorded.slice(0, this.#recorded.findLastIndex(Boolean) + 1);
  }

  [fc.toStringMethod]() {
    return JSON.stringify(this);
  }
}

const numbers = fc.array(fc.nat());

class ChoicesArbitrary extends fc.Arbitrary {
  generate(random) {
    const seed = random.nextInt(-(2 ** 31), 2 ** 31 - 1);
    const generator = xoroshiro128plus(seed);
    // Its first numbers are little more than the seed.
    generator.jump();
    return new fc.Value(new Choices([], generator));
  }

  canShrinkWithoutContext(value) {
    return value instanceof Choices;
  }

  *shrink(value) {
    for (const simpler of simplify(value.toJSON())) yield new fc.Value(new Choices(simpler));
  }
}

/** Cutting the end comes first, because that leaves the meaning of the rest as it was. */
function* simplify(recorded) {
  for (let cut = recorded.length; cut > 0; cut >>= 1) yield recorded.slice(0, -cut);
  for (const { value } of numbers.shrink(recorded)) yield value;
}

export const choices = new ChoicesArbitrary();
