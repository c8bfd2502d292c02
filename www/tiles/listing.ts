import { highlight } from '../shared/highlight.ts';
import source from './loader.ts?raw';

/** The loader's own source, after its imports. */
export function listing(): (Node | string)[] {
  return highlight(source.slice(source.indexOf('\n\n')).trim());
}
