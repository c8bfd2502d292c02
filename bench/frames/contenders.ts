/** Each scheduler behind one interface, doing each job the cheapest way that it offers. */
import { Task, TaskManager, type TaskManagerOptions } from 'framelane';
import { isTimeToYield, yieldControl } from 'main-thread-scheduling';
import * as react from 'scheduler';
import { linkedList } from './linked-list.ts';
import { unpaced, UNPACED } from './pace.ts';
import type { Scheduling } from './scheduling.ts';
import { thinManager } from './thin-manager.ts';

const ignore = () => undefined;

/** Shared, which spares the signal-based peers a DOMException for each cancellation. */
const reason = new Error('cancelled');

function framelane(options?: TaskManagerOptions): Scheduling<Task> {
  const manager = new TaskManager(options);
  const priorities = ['critical', 'normal', 'idle'] as const;
  return {
    post: (action) => void manager.enroll(new Task('normal', action)),
    postCancellable: (action, level) => manager.enroll(new Task(priorities[level], action)),
    cancel: (task) => void manager.cancel(task),
    run: (action) => manager.run(action),
    iterate: (steps) => manager.run(steps),
  };
}

function reactScheduler(): Scheduling<react.CallbackNode> {
  const {
    unstable_scheduleCallback: schedule,
    unstable_shouldYield: shouldYield,
    unstable_NormalPriority: normal,
  } = react;
  const priorities = [
    react.unstable_UserBlockingPriority,
    normal,
    react.unstable_LowPriority,
  ] as const;
  return {
    post: (action) => void schedule(normal, action),
    postCancellable: (action, level) => schedule(priorities[level], action),
    cancel: react.unstable_cancelCallback,
    run: (action) =>
      new Promise((resolve) => {
        schedule(normal, () => resolve(action()));
      }),
    iterate: (steps) =>
      new Promise((resolve) => {
        const iterator = steps();
        schedule(normal, function resume(): react.FrameCallbackType | undefined {
          while (!iterator.next().done) if (shouldYield()) return resume;
          resolve();
        });
      }),
  };
}

/** For the peers that cancel through a signal, which takes one controller for each task. */
function abortable(start: (signal: AbortSignal) => Promise<unknown>): AbortController {
  const controller = new AbortController();
  start(controller.signal).catch(ignore);
  return controller;
}

function postTask(): Scheduling<AbortController> {
  const { scheduler } = globalThis;
  const priorities = ['user-blocking', 'user-visible', 'background'] as const;
  return {
    post: (action) => void scheduler.postTask(action),
    postCancellable: (action, level) =>
      abortable((signal) => scheduler.postTask(action, { priority: priorities[level], signal })),
    cancel: (controller) => controller.abort(reason),
    run: (action) => scheduler.postTask(action),
    async iterate(steps) {
      const iterator = steps();
      while (!iterator.next().done) await scheduler.yield();
    },
  };
}

export async function installPolyfill(): Promise<void> {
  // It installs itself only where the native one is missing.
  Object.assign(globalThis, { scheduler: undefined });
  await import('scheduler-polyfill');
}

/** Its `scheduleTask` calls the action on the spot while time is left; `yieldControl` queues. */
function mainThreadScheduling(): Scheduling<AbortController> {
  const strategies = ['interactive', 'smooth', 'idle'] as const;
  return {
    post: (action) => void yieldControl().then(action),
    // While its slice has time, it lets the first task through before a cancel can reach it.
    postCancellable: (action, level) =>
      abortable((signal) =>
        yieldControl(strategies[level], signal).then(() => signal.aborted || action()),
      ),
    cancel: (controller) => controller.abort(reason),
    run: (action) => yieldControl().then(action),
    async iterate(steps) {
      const iterator = steps();
      while (!iterator.next().done) if (isTimeToYield()) await yieldControl();
    },
  };
}

export const contenders: Record<string, () => Scheduling | Promise<Scheduling>> = {
  framelane,
  [`framelane${UNPACED}`]: () => framelane(unpaced()),
  'thin front': thinManager,
  [`thin front${UNPACED}`]: () => thinManager(unpaced()),
  'React scheduler': reactScheduler,
  postTask,
  'scheduler-polyfill': () => installPolyfill().then(postTask),
  'main-thread-scheduling': mainThreadScheduling,
  'linked list': linkedList,
};
