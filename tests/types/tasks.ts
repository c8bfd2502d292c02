import { Task, TaskManager, WorkerTask } from 'framelane';
import { expectTypeOf } from 'vitest';

const manager = new TaskManager();
const repeat = (text: string, count: number) => text.repeat(count);
function* measure(text: string) {
  yield;
  return text.length;
}

const task = manager.enroll(new Task('normal', repeat, 'a', 2));
expectTypeOf(task.promise).toEqualTypeOf<Promise<string>>();
task.on('done', (result) => expectTypeOf(result).toEqualTypeOf<string>());
expectTypeOf(new Task('normal', async () => 1).promise).toEqualTypeOf<Promise<number>>();
expectTypeOf(new Task('normal', measure, 'a').promise).toEqualTypeOf<Promise<number>>();
expectTypeOf(new WorkerTask(repeat, 'a', 2).promise).toEqualTypeOf<Promise<string>>();
expectTypeOf(new WorkerTask<number>('area', 2, 3).promise).toEqualTypeOf<Promise<number>>();

// @ts-expect-error: an argument of the wrong type
new Task('normal', repeat, 'a', '2');
// @ts-expect-error: too few arguments
new Task('normal', repeat, 'a');
// @ts-expect-error: an argument of the wrong type
new WorkerTask(repeat, 1, 2);
// @ts-expect-error: too few arguments
new WorkerTask(repeat);
