import { aRetry, type TaskOptions } from '../task/options.js';
import type { CheckedOptions } from '../task/record.js';
import * as is from '../support/validate.js';
import { QUEUE_RULES, type QueueOptions } from './options.js';
import { aPriorityList } from './priorities.js';

/** The options that `Pool` and `WorkerPool` share. `retry` and `timeout` are defaults for tasks. */
export interface SlotOptions<Priority = string>
  extends QueueOptions, Pick<TaskOptions, 'retry' | 'timeout'> {
  /**
   * How long cancelled or timed-out work that does not stop keeps its slot, before `'task:stuck'`.
   * Default 60,000, and 5,000 in a `WorkerPool`.
   */
  grace?: number | undefined;
  /** Highest first. Default: critical, essential, normal, idle. */
  priorities?: readonly Priority[] | undefined;
}

/** @internal Longer than servers take to give up on a request. */
export const DEFAULT_GRACE = 60_000;

/** @internal */
export const SLOT_RULES: is.Rules<SlotOptions> = is.merged(QUEUE_RULES, {
  retry: aRetry,
  timeout: is.positive,
  grace: is.nonNegative,
  priorities: aPriorityList,
});

/** @internal From options that have been checked. */
export function taskDefaults({ retry, timeout }: SlotOptions): CheckedOptions | undefined {
  return (retry ?? timeout) ? ({ retry, timeout } as CheckedOptions) : undefined;
}
