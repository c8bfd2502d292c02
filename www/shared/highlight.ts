const TOKENS = /(\/\/.*|'.*?'|\b(?:async|await|const|export|function|let|new|while)\b)/;
const TAGS: Record<string, string | undefined> = { '/': 'i', "'": 'q' };

/** Marks up source for the stylesheet: i is a comment, q a string and b a keyword. */
export function highlight(source: string): (Node | string)[] {
  return source
    .split(TOKENS)
    .map((textContent, index) =>
      index % 2 === 0
        ? textContent
        : Object.assign(document.createElement(TAGS[textContent[0]] ?? 'b'), { textContent }),
    );
}
