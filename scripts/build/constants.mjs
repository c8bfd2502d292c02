/** Copies the numbers that both languages must agree on out of the Rust source. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../run.mjs';
import { generate } from './generated.mjs';

/** The shared enums and constants of each file. */
const SHARED = {
  'bindings/lib.rs': ['NONE'],
  'bindings/driving.rs': [
    ...['STEP_KIND_BITS', 'NEEDS_TIME', 'LINGER', 'YIELDED'],
    ...['NEEDS_ARMING', 'NEEDS_MICROTASK', 'EMPTY', 'Stat'],
  ],
  'bindings/options.rs': ['Field'],
  'bindings/tasks.rs': ['NEEDS_ATTENTION', 'FINISHED'],
  'bindings/window.rs': ['HAS_ROOM', 'HAS_OUTPUT', 'HAS_NO_ITEMS', 'WINDOW_FLAG_BITS'],
  'engine/gate/back_offs.rs': ['Overload', 'LONGEST_WAIT'],
  'engine/gate/mod.rs': ['Reason'],
  'engine/gate/partitions.rs': ['UNNAMED'],
  'engine/gate/workers/costs.rs': ['SLOW_CALL'],
  'engine/mod.rs': ['MAX_TASKS', 'MAX_LANES', 'MAX_WORKERS'],
  'engine/pace/budget/mod.rs': ['DEFAULT_LIMIT', 'DEFAULT_MAX_WAIT'],
  'engine/queue/inspect.rs': ['Standing'],
  'engine/queue/lifecycle.rs': ['EnrollError', 'KEPT_CAPACITY'],
  'engine/retry.rs': ['Jitter'],
  'engine/step.rs': ['StepKind'],
};

/**
 * An enum with explicit discriminants reads the same in both languages, as does a number.
 * @param {string} rust
 * @param {string} name
 */
function translate(rust, name) {
  const variants = new RegExp(`enum ${name} (\\{[^}]*\\})`).exec(rust)?.[1];
  if (variants) return `export const enum ${name} ${variants}`;
  const value = new RegExp(`const ${name}: \\w+ = (-?[\\d_.]+);`).exec(rust)?.[1];
  if (value) return `export const ${name} = ${value};`;
  throw new Error(`${name} is not where the build expects it, or is not an enum or a number`);
}

export function writeConstants() {
  const declarations = Object.entries(SHARED).flatMap(([file, names]) => {
    const rust = readFileSync(join(root, 'src', file), 'utf8');
    return names.map((name) => translate(rust, name));
  });
  generate('constants.ts', declarations.join('\n'));
}
