/** Runs under the policy in the query string. A driver's script could be exempt from it. */

import { TaskManager, WorkerPool, WorkerTask } from '/dist/index.js';

const content = new URLSearchParams(location.search).get('policy');
const httpEquiv = 'Content-Security-Policy';
document.head.append(Object.assign(document.createElement('meta'), { httpEquiv, content }));

const create = () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });

globalThis.results = Promise.all([
  new TaskManager().enroll(new WorkerTask((a, b) => a + b, 1, 2)).promise.catch(String),
  new WorkerPool({ create }).run('add', [1, 2]).catch(String),
]);
