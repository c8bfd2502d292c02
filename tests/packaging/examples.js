/** Finds the TypeScript examples in the README, the docs and the doc comments. */

import { existsSync, readdirSync } from 'node:fs';
import { checkout } from './project.js';

const under = (folder, extension) =>
  readdirSync(checkout.path(folder), { recursive: true })
    .filter((name) => name.endsWith(extension) && !name.startsWith('generated'))
    .map((name) => `${folder}/${name}`);

/**
 * A block marked `ts` runs in Node, and one marked `ts browser` in a page. One marked `ts worker`
 * is a worker's file, which the other blocks of its page may use. Its first line gives its name.
 * One marked `ts recipe` is a copy of the file that its first line names, which has its own tests.
 */
function examplesOf(page) {
  const text = checkout.read(page);
  const markdown = page.endsWith('.md') ? text : text.replace(/^ *\*(?: |$)/gm, '');
  const blocks = markdown.matchAll(/^ *```(?:ts|typescript)\b *(.*)\n([^]*?)^ *```/gm);
  return Array.from(blocks, ({ 1: marker, 2: code, index }) => {
    const line = markdown.slice(0, index).split('\n').length;
    const kind = marker || 'node';
    const name = kind === 'worker' ? (/^\/\/ (\S+)\.ts\n/.exec(code)?.[1] ?? 'worker') : line;
    return { place: `${page}:${line}`, kind, code, path: `${page.replaceAll(/\W/g, '-')}/${name}` };
  });
}

export const examples = ['README.md', ...under('docs', '.md'), ...under('src/js', '.ts')]
  .filter((page) => existsSync(checkout.path(page)))
  .flatMap(examplesOf);
