/** The ways in which the application adds one task. */

import { Deferred } from '../support/deferred.js';
import type { Outcome } from '../support/outcome.js';
import { aTask, checkOptions } from '../task/options.js';
import type { CheckedOptions } from '../task/record.js';
import { Call, State } from '../task/state.js';
import { Task } from '../task/task.js';
import type { Core } from './core.js';

type Action<T> = (task: Task) => Outcome<T>;

export function enroll<K extends Task>(core: Core, task: K, options: unknown): K {
  if (!(task instanceof Task)) aTask(task, 'task');
  if (task._queue || task._state !== State.Waiting) throw alreadyUsed(task);
  core._submit(task, checkOptions(options));
  return task;
}

export function run<T>(core: Core, action: Action<T>, options: unknown): Promise<T> {
  const checked = checkOptions(options);
  const task = taskFor(action, checked);
  const deferred = (task._deferred = new Deferred<T>());
  core._submit(task, checked);
  return deferred._promise;
}

export function spawn<T>(core: Core, action: Action<T>, options: unknown): Task<T> {
  const checked = checkOptions(options);
  const task = taskFor(action, checked);
  core._submit(task, checked);
  return task;
}

function taskFor<T>(action: Action<T>, options: CheckedOptions | undefined): Task<T> {
  const task = new Task<T>(options?.priority ?? 'normal', action as () => Outcome<T>);
  task._setCall(Call.WithTask);
  return task;
}

function alreadyUsed(task: Task): Error {
  const fate = task._isSettled() ? `settled as "${task.status}"` : 'been enrolled';
  return new TypeError(`this task has already ${fate}; a task is used once, so make a new one`);
}
