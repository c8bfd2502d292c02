import { STYLE } from './style.js';

/**
 * Puts `panel` in a shadow root, until `signal` aborts, and returns the host. `onSight` hears whether
 * that is laid out at all, and whether it is on screen.
 */
export function mount(
  panel: HTMLElement,
  container: Element | undefined,
  signal: AbortSignal,
  onSight: (hasBox: boolean, isInView: boolean) => void,
): HTMLElement {
  // A script in the head runs before there is a body.
  const parent = container ?? document.body ?? document.documentElement;
  // A sheet can be adopted only in the window that made it.
  const view = parent.ownerDocument.defaultView ?? window;
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(STYLE);
  const host = parent.ownerDocument.createElement('framelane-inspector');
  host.toggleAttribute('floating', !container);
  const root = host.attachShadow({ mode: 'open' });
  root.adoptedStyleSheets = [sheet];
  root.append(panel);
  parent.append(host);

  const sight = new view.IntersectionObserver((entries) => {
    const last = entries.at(-1);
    if (last && !signal.aborted) onSight(last.boundingClientRect.width > 0, last.isIntersecting);
  });
  // Off screen, gaining or losing a box is no change of intersection. Observing anew gives a report.
  const size = new view.ResizeObserver(() => {
    sight.unobserve(host);
    sight.observe(host);
  });
  size.observe(host);
  sight.observe(host);
  signal.addEventListener('abort', () => {
    size.disconnect();
    sight.disconnect();
    host.remove();
  });
  return host;
}
