import { once } from 'node:events';
import { createServer } from 'node:http';

export const SERVER_LIMIT = 5;

/**
 * A server on loopback that refuses any request beyond five at once. It works on a request for
 * `?wait` ms, whether or not anyone still wants the reply, and then answers with `?status`.
 */
export async function startStrictServer() {
  const seen = { requests: 0, peak: 0 };
  let active = 0;
  const server = createServer((request, response) => {
    const query = new URLSearchParams(request.url.split('?')[1]);
    seen.requests++;
    seen.peak = Math.max(seen.peak, ++active);
    const status = active > SERVER_LIMIT ? 429 : Number(query.get('status') ?? 200);
    setTimeout(
      () => {
        active--;
        response.writeHead(status, { 'access-control-allow-origin': '*' }).end(query.get('id'));
      },
      Number(query.get('wait')),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    seen,
    close: () => server.close().closeAllConnections(),
  };
}
