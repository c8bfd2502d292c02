import { close, type Steps } from '../../support/outcome.js';
import type { Context } from './context.js';

/** How long a generator runs before the worker looks for a cancellation. */
const CANCEL_CHECK_INTERVAL = 1;

/** Runs a generator to its end, or to the first `yield` after its task is cancelled. */
export async function runSteps(steps: Steps, context: Context): Promise<unknown> {
  const clock = performance;
  let nextCheck = clock.now() + CANCEL_CHECK_INTERVAL;
  while (!context._cancelled) {
    const next = steps.next();
    const { done, value } = 'then' in next ? await next : next;
    if (done) return value;
    if (clock.now() >= nextCheck) {
      await yieldToEventLoop();
      nextCheck = clock.now() + CANCEL_CHECK_INTERVAL;
    }
  }
  await close(steps);
  throw context.signal.reason;
}

let channel: MessageChannel | undefined;

/** Lets messages in. A timer would too, but nested ones wait 4 ms each. */
function yieldToEventLoop(): Promise<unknown> {
  const { port1, port2 } = (channel ??= new MessageChannel());
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
}
