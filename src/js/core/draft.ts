/** Turns a task's options into numbers for the engine, and the engine's refusal into an error. */

import type { Handle } from '../engine/create.js';
import { EnrollError, Field, Jitter, MAX_TASKS } from '../engine/generated/constants.js';
import { draft_field, draft_retry } from '../engine/generated/engine.js';
import { isStale } from '../task/links.js';
import type { RetryOptions } from '../task/own-options.js';
import type { CheckedOptions } from '../task/record.js';

const JITTERS = {
  full: Jitter.Full,
  equal: Jitter.Equal,
  decorrelated: Jitter.Decorrelated,
  none: Jitter.None,
};

/** Drafts the options that every kind of queue has. */
export function draft(handle: Handle, rank: number, weight: number, options: CheckedOptions): void {
  const { delay, timeout, continuation, retry } = options;
  if (rank) draft_field(handle, Field.Rank, rank);
  if (delay) draft_field(handle, Field.NotBefore, performance.now() + delay);
  // It is cancelled once its enrolment has been announced, and a listener could tick before that.
  if (isStale(options)) draft_field(handle, Field.NotBefore, Infinity);
  if (timeout) draft_field(handle, Field.Timeout, timeout);
  if (weight !== 1) draft_field(handle, Field.Weight, weight);
  if (continuation) draft_field(handle, Field.Continuation, 1);
  if (retry) draftRetry(handle, retry);
}

export function draftRetry(handle: Handle, retry: RetryOptions): void {
  const { attempts, minDelay, maxDelay, factor, jitter = 'full' } = retry;
  draft_retry(handle, attempts, minDelay, maxDelay, factor, JITTERS[jitter]);
}

export function enrollError(cause: EnrollError, weight: number): Error {
  return new RangeError(
    cause === EnrollError.Full
      ? `the queue is full: it holds at most ${MAX_TASKS} tasks`
      : `weight ${weight} is above the limit of a rate, so the task could never start`,
  );
}
