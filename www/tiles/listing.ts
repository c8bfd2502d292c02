import source from './loader.ts?raw';

const TOKENS = /(\/\/.*|'.*?'|\b(?:async|await|const|export|new)\b)/;
const TAGS: Record<string, string | undefined> = { '/': 'i', "'": 'q' };

/** The loader's own source after its imports, marked up for the stylesheet. */
export function listing(): (Node | string)[] {
  const parts = source.slice(source.indexOf('\n\n')).trim().split(TOKENS);
  return parts.map((textContent, index) =>
    index % 2 === 0
      ? textContent
      : Object.assign(document.createElement(TAGS[textContent[0]] ?? 'b'), { textContent }),
  );
}
