export type { TaskPriority } from './arguments.js';
export { getTaskManager } from './posting.js';
export {
  TaskPriorityChangeEvent,
  type TaskPriorityChangeEventInit,
} from './priority-change-event.js';
export { scheduler, type Scheduler, type SchedulerPostTaskOptions } from './scheduler.js';
export { TaskController, type TaskControllerInit } from './task-controller.js';
export { TaskSignal, type TaskSignalAnyInit } from './task-signal.js';
