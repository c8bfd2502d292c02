import { Task, TaskManager } from 'framelane/no-wasm';
import { enroll, enrolling } from '../frames/throughput.ts';
import { serveWorkloads } from '../harness/page.ts';

serveWorkloads({
  enroll(contender) {
    if (contender !== 'framelane/no-wasm') return enroll(contender);
    const manager = new TaskManager();
    return enrolling({ post: (action) => void manager.enroll(new Task('normal', action)) });
  },
});
