import { serveWorkloads } from '../harness/page.ts';
import { awaitedTasks, poolHold, sharedBudget } from './busy-page.ts';
import { post, postWithSignal } from './post-task.ts';
import { closures, futures, steps } from './rust.ts';
import { startUp } from './start-up.ts';

serveWorkloads({
  sharedBudget,
  awaitedTasks,
  poolHold,
  startUp,
  post,
  postWithSignal,
  closures,
  futures,
  steps,
});
