import { inspect } from 'node:util';
import { now } from '../virtual-time.js';

const show = (part) =>
  typeof part === 'string' ? part : inspect(part, { breakLength: Infinity, compact: true });

/** What has happened in an episode. It is turned into text only after a failure. */
export class Trace {
  #lines = [];

  add(depth, parts) {
    this.#lines.push({ at: now(), depth, parts });
  }

  toString() {
    const format = ({ at, depth, parts }) =>
      `${String(at).padStart(6)} ms  ${'  '.repeat(depth)}${parts.map(show).join(' ')}`;
    return this.#lines.map(format).join('\n');
  }
}
