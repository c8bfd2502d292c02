/** The modules that the build writes for the TypeScript source to import. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../run.mjs';

export const generated = join(root, 'src/js/engine/generated');

/**
 * @param {string} name
 * @param {string} source
 */
export function generate(name, source) {
  mkdirSync(generated, { recursive: true });
  writeFileSync(join(generated, name), `${source}\n`);
}
