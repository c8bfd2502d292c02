import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * A server on loopback, for one test. `answer` gets each response, and what is `seen` of its request:
 * its `method`, `url`, `headers` and `body`, when it came, and the `count` of those for its path so far.
 */
export async function serve(answer) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    response.setHeader('access-control-allow-origin', '*');
    const path = url.split('?')[0];
    const count = 1 + seen.filter((earlier) => earlier.path === path).length;
    const record = { method, url, path, headers, count, at: performance.now(), body: '' };
    seen.push(record);
    response.on('close', () => (record.wasCut = !response.writableFinished));
    request.on('data', (chunk) => (record.body += chunk));
    request.on('end', () => answer(response, record));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}
