/** Strings only ever become text nodes, so a name cannot be taken for markup. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className = '',
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Writes only a change, and into the same node, so that a steady figure costs no layout. */
export function setText(target: Element, text: string): void {
  const node = target.firstChild;
  if (!node) target.append(text);
  else if (node.nodeValue !== text) node.nodeValue = text;
}

export function setAttribute(target: Element, name: string, value: string): void {
  if (target.getAttribute(name) !== value) target.setAttribute(name, value);
}

export function setHidden(target: HTMLElement, isHidden: boolean): void {
  if (target.hidden !== isHidden) target.hidden = isHidden;
}

export function button(label: string, signal: AbortSignal, onPress: () => void): HTMLElement {
  const made = element('button', '', label);
  made.addEventListener('click', onPress, { signal });
  return made;
}

/** A part that scrolls has to be reachable by keyboard. */
export function scroller(className: string, label: string, ...children: Node[]): HTMLElement {
  const made = element('div', `scroller ${className}`, ...children);
  made.tabIndex = 0;
  made.setAttribute('role', 'group');
  made.setAttribute('aria-label', label);
  return made;
}

/** `reading` stands at the other end of the heading. */
export function section(title: string, reading: Node | string, ...content: Node[]): HTMLElement {
  const heading = element('div', 'heading', element('h3', '', title), reading);
  return element('section', title.toLowerCase().replace(' ', '-'), heading, ...content);
}
