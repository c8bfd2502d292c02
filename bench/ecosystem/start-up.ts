/** From `import` to the first enrolled task, on a page that has not loaded the package. */
import type * as Framelane from 'framelane';
import type * as Thin from '../frames/thin-manager.ts';
import { expectCount, pick } from '../harness/check.ts';
import type { Workload } from '../harness/protocol.ts';

type Enroll = (module: never, action: () => void) => unknown;

const enrollers: Record<string, Enroll> = {
  framelane: ({ Task, TaskManager }: typeof Framelane, action) =>
    new TaskManager().enroll(new Task('normal', action)),
  'thin front': ({ thinManager }: typeof Thin, action) => thinManager().post(action),
};

export const startUp: Workload = async (contender) => {
  const enroll = pick(enrollers, contender);
  // From memory, so that the network is left out, and unique, so that no compiled script is reused.
  const source = await (await fetch(`${contender}.js`)).text();
  const blob = new Blob([source, `// ${crypto.randomUUID()}`], { type: 'text/javascript' });
  const url = URL.createObjectURL(blob);
  return {
    async run() {
      let finish: (result: number) => void;
      const result = new Promise<number>((resolve) => (finish = resolve));
      const start = performance.now();
      const module: unknown = await import(url);
      const imported = performance.now();
      enroll(module as never, () => finish(1));
      const enrolled = performance.now();
      expectCount('result of the first task', await result, 1);
      return {
        importing: imported - start,
        enrolling: enrolled - imported,
        total: enrolled - start,
      };
    },
  };
};
