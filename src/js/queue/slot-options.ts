import type { TaskPriority } from '../task/names.js';
import { TASK_RULES, type TaskOptions, type Terms } from '../task/options.js';
import * as is from '../support/validate.js';
import { priorities } from './priorities.js';

/** The options that `Pool` and `WorkerPool` share. `retry` and `timeout` are defaults for tasks. */
export interface SlotOptions extends Pick<TaskOptions, 'retry' | 'timeout'> {
  /** How long cancelled or timed-out work that does not stop keeps its slot. Default 5000. */
  grace?: number;
  /** Highest first. Default: critical, essential, normal, idle. */
  priorities?: TaskPriority[];
}

/** @internal */
export const DEFAULT_GRACE = 5000;

/** @internal */
export const SLOT_RULES: is.Rules<SlotOptions> = {
  retry: TASK_RULES.retry,
  timeout: TASK_RULES.timeout,
  grace: is.nonNegative,
  priorities,
};

/** @internal From options that have been checked. */
export function defaultTerms({ retry, timeout }: SlotOptions): Terms | undefined {
  return (retry ?? timeout) ? ({ retry, timeout } as Terms) : undefined;
}
