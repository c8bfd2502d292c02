/// <reference lib="esnext.disposable" preserve="true" />

export type { Emitter } from './emitter.js';
export type { MapOptions, Source } from './map/options.js';
export type { Results } from './map/results.js';
export { Pool, type PoolOptions, type Rate } from './pool.js';
export type { BaseQueue } from './queue/base-queue.js';
export type { QueueEvents, QueueStatus } from './queue/events.js';
export type { LocalQueue } from './queue/local-queue.js';
export type { Queue } from './queue/queue.js';
export { TaskGroup, type TaskGroupOptions } from './task-group.js';
export type { FrameSource, TaskManagerOptions } from './task-manager-options.js';
export { TaskManager, type TaskManagerStats } from './task-manager.js';
export { TaskPriority, TaskStatus } from './task/names.js';
export type { RetryOptions, TaskOptions } from './task/options.js';
export type { Outcome } from './task/outcome.js';
export { Task, type TaskEvents } from './task/task.js';
export type { WorkerPoolOptions } from './workers/options.js';
export { WorkerPool } from './workers/worker-pool.js';
export { WorkerTask } from './workers/worker-task.js';
