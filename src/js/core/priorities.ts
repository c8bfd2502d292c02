import { MAX_LANES } from '../engine/generated/constants.js';
import * as is from '../support/validate.js';
import { queueLabel } from '../task/label.js';
import type { TaskPriority } from '../task/names.js';
import type { CheckedOptions } from '../task/record.js';

/** The default priorities of queues that run their tasks on this thread. */
export const LOCAL_PRIORITIES = ['critical', 'essential', 'normal', 'idle'];

export const aPriorityList: is.Rule<string[]> = (value, name) => {
  if (!Array.isArray(value)) throw is.invalid(name, 'an array of names', value);
  is.countUpTo(MAX_LANES)(value.length, `the number of ${name}`);
  return Array.from(value, (priority, index) => {
    if (value.indexOf(is.string(priority, `${name}[${index}]`)) < index) {
      throw new RangeError(`${name} has "${priority}" twice`);
    }
    return priority as string;
  });
};

/** The priorities of one queue. */
export class Priorities {
  constructor(
    /** Highest first, so that an index is a lane. */
    readonly _names: readonly TaskPriority[],
    readonly _queueName?: string,
    /** One that a task has from the start, or never. */
    private readonly _reserved?: TaskPriority,
  ) {}

  /** Throws if there is no such priority. */
  _laneOf(priority: TaskPriority): number {
    const names = this._names;
    // Faster than `indexOf` or a Map, for the few priorities that queues have.
    for (let lane = 0; lane < names.length; lane++) if (names[lane] === priority) return lane;
    is.string(priority, 'priority');
    throw new RangeError(
      `unknown priority "${priority}"; ${queueLabel(this._queueName)} has ${names.join(', ')}`,
    );
  }

  _canInherit(priority: TaskPriority): boolean {
    return priority !== this._reserved && this._names.includes(priority);
  }

  _checkMove(priority: TaskPriority): void {
    if (priority === this._reserved) {
      throw new RangeError(`priority "${priority}" is only for tasks that are enrolled with it`);
    }
    this._laneOf(priority);
  }

  /** The priority that a task gets here, if `own` is what it was made with. */
  _resolve(own: TaskPriority, { priority, parent }: CheckedOptions): TaskPriority {
    if (priority !== undefined) return priority;
    // A worker task must not inherit its way into a queue that has no workers.
    if (!parent || (own === 'worker' && !this._canInherit(own))) return own;
    return this._canInherit(parent._priority) ? parent._priority : own;
  }
}
