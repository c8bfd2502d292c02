/// <reference lib="esnext.disposable" preserve="true" />

export type { Emitter } from './support/listeners.js';
export { Fetcher, type FetcherOptions, type FetchOptions } from './fetch/fetcher.js';
export { HttpError } from './fetch/http-error.js';
export type { MapOptions, Source } from './map/options.js';
export type { Results } from './map/results.js';
export type { PoolOptions, Rate } from './pool/options.js';
export { type PartitionStatus, Pool } from './pool/pool.js';
export type { BaseQueue, Queue } from './queue.js';
export type { QueueEvents, QueueStatus } from './core/events.js';
export type { TaskReport } from './core/inspect.js';
export type { QueueOptions } from './core/options.js';
export type { LocalQueue } from './local-queue.js';
export type { Job } from './group/job.js';
export type { TaskGroupOptions } from './group/options.js';
export { TaskGroup } from './group/task-group.js';
export type { FrameSource, TaskManagerOptions } from './frames/options.js';
export { TaskManager, type TaskManagerStats } from './frames/task-manager.js';
export { TaskPriority, TaskStatus } from './task/names.js';
export type { TaskOptions } from './task/options.js';
export type { RetryOptions } from './task/own-options.js';
export type { Outcome } from './support/outcome.js';
export { Task, type TaskEvents } from './task/task.js';
export type { WorkerPoolOptions } from './workers/host/options.js';
export { WorkerPool } from './workers/host/worker-pool.js';
export { WorkerTask } from './workers/host/worker-task.js';
