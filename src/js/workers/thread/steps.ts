import { close, type Steps } from '../../support/outcome.js';
import type { Context } from './context.js';
import type { Port } from './port.js';

/** How long a generator runs before the worker looks for a cancellation. */
const CANCEL_CHECK_INTERVAL = 1;

/** Runs a generator to its end, to the first `yield` after its task is cancelled, or until `onYield` throws. */
export async function runSteps(
  port: Port,
  steps: Steps,
  context: Context,
  onYield?: (value: unknown) => void,
): Promise<unknown> {
  const clock = port._clock;
  let nextCheck = clock.now() + CANCEL_CHECK_INTERVAL;
  try {
    while (!context._cancelled) {
      const next = steps.next();
      const { done, value } = 'then' in next ? await next : next;
      if (done) return value;
      onYield?.(value);
      if (clock.now() >= nextCheck) {
        await port._readMessages();
        nextCheck = clock.now() + CANCEL_CHECK_INTERVAL;
      }
    }
    throw context.signal.reason;
  } finally {
    await close(steps);
  }
}
