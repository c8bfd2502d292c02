import { TaskManager } from '/dist/index.js';
import { spin } from './probe.js';

onmessage = async ({ data: { priorities, withFrames } }) => {
  if (!withFrames) globalThis.requestAnimationFrame = undefined;
  const manager = new TaskManager();
  const order = [];
  for (const priority of priorities) {
    manager.run(
      () => {
        spin(4);
        order.push(priority);
      },
      { priority },
    );
  }
  await manager.idle();
  postMessage({ order, slices: manager.stats.frames });
};
