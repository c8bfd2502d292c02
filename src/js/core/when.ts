import { isThenable } from '../support/outcome.js';
import { report } from '../support/report.js';
import type { RetryOptions } from '../task/own-options.js';

/**
 * Asks the application how long to wait after a failure, and passes that on: at once, unless the
 * answer is a promise. `undefined` stands for the back-off, and `Infinity` for giving up.
 */
export function askWhen(
  when: RetryOptions['when'],
  error: unknown,
  attempt: number,
  onAnswer: (wait: number | undefined) => void,
): void {
  const accept = (answer: unknown) =>
    onAnswer(typeof answer === 'number' ? answer : answer ? undefined : Infinity);
  const giveUp = (failure: unknown) => {
    report(failure);
    accept(false);
  };
  let answer;
  try {
    answer = when ? when(error, attempt) : true;
    if (isThenable(answer)) return void Promise.resolve(answer).then(accept, giveUp);
  } catch (failure) {
    return giveUp(failure);
  }
  accept(answer);
}
