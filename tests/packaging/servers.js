/** Servers that last for one test. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import getPort from 'get-port';
import { onTestFinished, vi } from 'vitest';
import { serve } from '../../scripts/browsers/serve.ts';
import { environment } from './project.js';

/** Resolves to the origin. */
export async function serveFiles(directory, headers) {
  const server = await serve(directory, { headers });
  onTestFinished(() => server.close());
  return server.url;
}

/** Starts a tool's own server, and resolves to its origin once it answers. */
export async function startServer(project, command, args) {
  const port = await getPort();
  const server = spawn(command, [...args, '--port', port], {
    cwd: project.directory,
    env: environment,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(server, 'exit');
  onTestFinished(async () => {
    server.kill();
    await exited;
  });
  const origin = `http://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(origin), { timeout: 50_000, interval: 100 });
  return origin;
}
