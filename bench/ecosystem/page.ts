import { serveWorkloads } from '../harness/page.ts';
import { post, postWithSignal } from './post-task.ts';
import { closures, futures, steps } from './rust.ts';
import { startUp } from './start-up.ts';

serveWorkloads({ startUp, post, postWithSignal, closures, futures, steps });
