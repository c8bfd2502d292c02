/** For browsers that can measure only elapsed time, in which idle frames must not count. */
import type { FrameSource } from 'framelane';

/** Ends the names of the contenders that run this way. */
export const UNPACED = ', unpaced';

export interface Pace {
  processLimitTime?: number;
  frames?: FrameSource;
}

/** No budget, and a turn by message, which is how the peers get theirs. */
export function unpaced(): Pace {
  const { port1, port2 } = new MessageChannel();
  const frames: FrameSource = {
    requestAnimationFrame(callback) {
      port1.onmessage = () => callback(performance.now());
      port2.postMessage(0);
      return 0;
    },
    cancelAnimationFrame: () => (port1.onmessage = () => undefined),
  };
  return { processLimitTime: Infinity, frames };
}
