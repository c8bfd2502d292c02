import {
  Pool,
  Task,
  TaskGroup,
  TaskManager,
  TaskPriority,
  WorkerPool,
  WorkerTask,
} from 'framelane';
import type { BaseQueue, LocalQueue, Outcome, PoolOptions, Queue, TaskOptions } from 'framelane';
import { expectTypeOf } from 'vitest';

declare const text: string;
declare const options: TaskOptions;
declare const settings: PoolOptions;
const work = () => 1;
const manager = new TaskManager();
const custom = new Pool({ priorities: ['near', 'far'] });
const group = new TaskGroup({ key: String, run: async () => {} });
const workers = new WorkerPool<{ work(): number }, 'near'>({ priorities: ['near'] });

manager.run(work, { priority: TaskPriority.IDLE });
manager.run(work, { priority: text });
manager.run(work, { priority: text ? 'idle' : 'critical' });
manager.run<number>(work, { priority: 'idle' });
manager.map([1], work, { priority: 'idle', each: () => ({ priority: 'critical' }) });
manager.map([1], work, { each: () => ({ priority: text }) });
manager.yield({ priority: text });
manager.enroll(new Task(text, work));
manager.enroll(new WorkerTask(work));
manager.terminate(text);
custom.spawn(work, { priority: 'near' });
custom.enroll(new Task('far', work), { rank: 1 });
custom.enroll(new Task('normal', work), { priority: 'near' });
custom.enroll(new Task('normal', work), options);
group.request(1, { priority: 'idle' });
workers.run('work', [], { priority: 'worker' });
new Pool({ priorities: [text] }).run(work, { priority: 'any name' });
new Pool(settings).run(work, { priority: 'any name' });
new Pool({ priorities: ['near'] as const }).run(work, { priority: 'near' });

// @ts-expect-error: misspelt
manager.run(work, { priority: 'hgih' });
// @ts-expect-error: one of them is misspelt
manager.run(work, { priority: text ? 'idle' : 'hgih' });
// @ts-expect-error: misspelt
manager.map([1], work, { priority: 'hgih' });
// @ts-expect-error: misspelt
manager.map([1], work, { each: () => ({ priority: 'hgih' }) });
// @ts-expect-error: misspelt
manager.yield({ priority: 'hgih' });
// @ts-expect-error: misspelt
manager.enroll(new Task('hgih', work));
// @ts-expect-error: misspelt
manager.enroll(new Task('idle', work), { priority: 'hgih' });
// @ts-expect-error: misspelt
manager.terminate('hgih');
// @ts-expect-error: not one of this queue's
custom.spawn(work, { priority: 'normal' });
// @ts-expect-error: not one of this queue's
custom.enroll(new Task('normal', work), { rank: 1 });
// @ts-expect-error: misspelt
group.request(1, { priority: 'hgih' });
// @ts-expect-error: not one of this queue's
workers.run('work', [], { priority: 'far' });

// The names do not keep queues, or tasks, from standing in for each other.
[manager, custom, group, workers] satisfies BaseQueue[];
[manager, custom, workers] satisfies Queue[];
[manager, custom] satisfies LocalQueue[];
[new Pool(), custom] satisfies Pool<string>[];
new TaskManager({ workers });
const tasks = [new Task('idle', work)];
tasks.push(new Task('critical', work));
expectTypeOf(tasks.map((task) => manager.enroll(task).promise)).toEqualTypeOf<Promise<number>[]>();

export function forAnyQueue<K extends Task>(queue: Queue, task: K, priority: TaskPriority): K {
  queue.terminate('any name');
  return task.rank ? queue.enroll(task) : manager.enroll(task, { priority });
}
export const annotated: Pool = new Pool({ priorities: ['near', 'far'] });

export function withPriority<P extends 'idle' | 'normal'>(priority: P) {
  manager.terminate(priority);
  return manager.run(work, { priority });
}

export class Logged extends Pool {
  constructor(options: PoolOptions) {
    super(options);
  }

  override run<T>(action: (task: Task) => Outcome<T>, options?: TaskOptions): Promise<T> {
    return super.run(action, options);
  }

  override enroll<K extends Task>(task: K, options?: TaskOptions): K {
    return super.enroll(task, options);
  }
}
