/** Cancelling very many observed tasks at once, and the least that the platform charges for it. */
import { Task, TaskManager } from 'framelane';
import { NONE } from '../../src/js/engine/generated/constants.ts';
import * as engine from '../../src/js/engine/generated/engine.js';
import { ensureWasm } from '../../src/js/engine/inline.ts';
import { expectCount, pick } from '../harness/check.ts';
import { range } from '../harness/numbers.ts';
import type { Workload } from '../harness/protocol.ts';
import type { Observer, ObserverParams } from './plan.ts';

/** Sets up `size` things that each call `heard` when cancelled, and returns what cancels them. */
type Arrange = (size: number, heard: () => void) => () => void;

const action = () => undefined;

/** One for all, as in `terminate`. */
const reason = new DOMException('cancelled', 'AbortError');

function tasks(observe: (task: Task, heard: () => void) => unknown): Arrange {
  return (size, heard) => {
    const manager = new TaskManager();
    manager.pause();
    for (let i = 0; i < size; i++) observe(manager.enroll(new Task('normal', action)), heard);
    return () => manager.terminate('normal');
  };
}

const framelane: Record<Observer, Arrange> = {
  promises: tasks((task, heard) => task.promise.catch(heard)),
  listeners: tasks((task, heard) => task.on('abort', heard)),
  signals: tasks((task, heard) => task.signal.addEventListener('abort', heard)),
};

/**
 * The least front on the engine: it takes each task out, marks it, and tells its one observer. A
 * cancelled task's promise must not be an unhandled rejection, so that is given a handler too.
 */
function thin<Observed>(
  observe: (heard: () => void) => Observed,
  tell: (observed: Observed) => void,
): Arrange {
  return (size, heard) => {
    ensureWasm();
    const handle = engine.create(1, Infinity);
    const tasks = range(size).map(() => {
      engine.enroll(handle, 0);
      return { cancelled: false, observed: observe(heard) };
    });
    return () => {
      for (let taken; (taken = engine.take_any(handle, 0)) !== NONE;) {
        const task = tasks[taken >> 1];
        task.cancelled = true;
        tell(task.observed);
      }
    };
  };
}

const thinFront: Record<Observer, Arrange> = {
  promises: thin(
    (heard) => {
      let reject!: (reason: Error) => void;
      const promise = new Promise((_, rejecter) => (reject = rejecter));
      promise.catch(heard);
      return { promise, reject };
    },
    ({ promise, reject }) => {
      promise.catch(action);
      reject(reason);
    },
  ),
  listeners: thin(
    (heard) => heard,
    (listener) => listener(),
  ),
  signals: thin(
    (heard) => {
      const controller = new AbortController();
      controller.signal.addEventListener('abort', heard);
      return controller;
    },
    (controller) => controller.abort(reason),
  ),
};

const platform: Record<Observer, Arrange> = {
  promises(size, heard) {
    const rejecters: ((reason: Error) => void)[] = [];
    for (let i = 0; i < size; i++) new Promise((_, reject) => rejecters.push(reject)).catch(heard);
    return () => rejecters.forEach((reject) => reject(reason));
  },
  listeners(size, heard) {
    const listeners = range(size).map(() => heard);
    return () => listeners.forEach((listener) => listener());
  },
  signals(size, heard) {
    const controllers = range(size).map(() => new AbortController());
    for (const { signal } of controllers) signal.addEventListener('abort', heard);
    return () => controllers.forEach((controller) => controller.abort(reason));
  },
};

export const terminate: Workload<ObserverParams> = (contender) => {
  const arrangements = pick({ framelane, 'thin front': thinFront, platform }, contender);
  let cancel: () => void;
  let allHeard: () => void;
  let count = 0;
  return {
    prepare({ observer, size }) {
      count = 0;
      cancel = arrangements[observer](size, () => {
        if (++count === size) allHeard();
      });
    },
    async run({ size }) {
      await new Promise<void>((resolve) => {
        allHeard = resolve;
        cancel();
      });
      expectCount('cancellations heard', count, size);
    },
  };
};
