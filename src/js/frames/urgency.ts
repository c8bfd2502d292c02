import type { Handle } from '../engine/create.js';
import { set_urgency } from '../engine/generated/engine.js';
import type { TaskPriority } from '../task/names.js';

/** The names that mean the same in every manager, most urgent first. Any other counts as normal. */
const LEVELS = [['critical', 'user-blocking'], ['essential'], ['normal'], ['idle', 'background']];

/** Tells an engine how its priorities compare with those of the page's other managers. */
export function setUrgencies(handle: Handle, priorities: readonly TaskPriority[]): void {
  priorities.forEach((priority, lane) => {
    const urgency = LEVELS.findIndex((names) => names.includes(priority));
    if (urgency >= 0) set_urgency(handle, lane, urgency);
  });
}
