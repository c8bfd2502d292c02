/** From `import` to the first enrolled task, on a page that has not loaded the package. */
import type * as Framelane from 'framelane';
import { expectCount } from '../harness/check.ts';
import type { Workload } from '../harness/protocol.ts';

export const startUp: Workload = async () => {
  // From memory, so that the network is left out, and unique, so that no compiled script is reused.
  const source = await (await fetch('framelane.js')).text();
  const blob = new Blob([source, `// ${crypto.randomUUID()}`], { type: 'text/javascript' });
  const url = URL.createObjectURL(blob);
  return {
    async run() {
      const start = performance.now();
      const { Task, TaskManager } = (await import(url)) as typeof Framelane;
      const imported = performance.now();
      const task = new TaskManager().enroll(new Task('normal', () => 1));
      const enrolled = performance.now();
      expectCount('result of the first task', await task.promise, 1);
      return {
        importing: imported - start,
        enrolling: enrolled - imported,
        total: enrolled - start,
      };
    },
  };
};
