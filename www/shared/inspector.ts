import type { BaseQueue } from 'framelane';
import { showInspector, type Inspector } from 'framelane/inspector';
import { find } from './dom.ts';

let inspector: Inspector | undefined;
let shown: BaseQueue[] = [];

/** Shows these queues in the page's `#inspector`, unless they are there already. */
export function inspect(queues: BaseQueue[]): void {
  const isSame = queues.length === shown.length && queues.every((queue) => shown.includes(queue));
  if (isSame) return;
  inspector?.dispose();
  inspector = showInspector((shown = queues), { container: find('#inspector', HTMLElement) });
}
