import { highlight } from '../shared/highlight.ts';
import source from './recipes/index.ts?raw';
import type { Strategy } from './run.ts';

/** The strategy's own source. */
export function listing({ recipe, jitter }: Strategy): (Node | string)[] {
  return highlight(bodyOf(recipe).replace('jitter,', `jitter: '${jitter}',`));
}

function bodyOf(name: string): string {
  const body = new RegExp(`function ${name}\\([^)]*\\) {\\s*^([^]*?)^}`, 'm').exec(source)?.[1];
  if (!body) throw new Error(`there is no recipe named "${name}"`);
  return body.replaceAll(/^ {2}/gm, '').trimEnd();
}
