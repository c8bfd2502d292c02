import { set_frozen } from './generated/engine.js';

/** Whether each event comes before the page is frozen, or after. Only Chromium has the first two. */
const EVENTS = { freeze: true, resume: false, pagehide: true, pageshow: false };

let isWatching = false;

/** Each is called when the page is about to be frozen, and when it has been thawed. */
export const freezeListeners = new Set<() => void>();

/** Tells all engines when the page is frozen. The listeners hold no queue, so they stay. */
export function watchFreezing(): void {
  if (isWatching) return;
  isWatching = true;
  for (const [event, isFrozen] of Object.entries(EVENTS)) {
    const onEvent = () => {
      set_frozen(isFrozen, performance.now());
      for (const listener of freezeListeners) listener();
    };
    // Those of the document do not bubble, but can be captured.
    globalThis.addEventListener?.(event, onEvent, true);
  }
}
