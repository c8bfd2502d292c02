import source from './recipes/index.ts?raw';
import type { Strategy } from './run.ts';

const TOKENS = /('.*?'|\b(?:await|const|new|while)\b)/;

/** The strategy's own source, marked up for the stylesheet: q is a string and b a keyword. */
export function listing({ recipe, jitter }: Strategy): (Node | string)[] {
  return bodyOf(recipe)
    .replace('jitter,', `jitter: '${jitter}',`)
    .split(TOKENS)
    .map((textContent, index) => {
      if (index % 2 === 0) return textContent;
      const tag = textContent.startsWith("'") ? 'q' : 'b';
      return Object.assign(document.createElement(tag), { textContent });
    });
}

function bodyOf(name: string): string {
  const body = new RegExp(`function ${name}\\([^)]*\\) {\\s*^([^]*?)^}`, 'm').exec(source)?.[1];
  if (!body) throw new Error(`there is no recipe named "${name}"`);
  return body.replaceAll(/^ {2}/gm, '').trimEnd();
}
