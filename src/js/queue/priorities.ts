import { MAX_LANES } from '../engine/generated/constants.js';
import * as is from '../support/validate.js';

/** The default priorities of queues that run their tasks on this thread. */
export const LOCAL_PRIORITIES = ['critical', 'essential', 'normal', 'idle'];

export const priorities: is.Rule<string[]> = (value, name) => {
  if (!Array.isArray(value)) throw is.invalid(name, 'an array of names', value);
  is.countUpTo(MAX_LANES)(value.length, `the number of ${name}`);
  return Array.from(value, (priority, index) => {
    if (value.indexOf(is.string(priority, `${name}[${index}]`)) < index) {
      throw new RangeError(`${name} has "${priority}" twice`);
    }
    return priority as string;
  });
};
