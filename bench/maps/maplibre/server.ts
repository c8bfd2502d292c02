/** Real tiles behind a slow link, on loopback. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import type { AddressInfo, Socket } from 'node:net';
import { squaresOf, type Region } from '../../../www/tiles/regions.ts';
import { Link } from './link.ts';
import { LATENCY, MEGABITS_PER_SECOND } from './plan.ts';

export type Protocol = 'HTTP/1.1' | 'HTTP/2';

const FIXTURES = new URL('real-world/', import.meta.resolve('@mapbox/mvt-fixtures/package.json'));

/** Browsers speak HTTP/2 only over TLS. Both the key and the certificate are in the one text. */
function selfSigned(): { key: Buffer; cert: Buffer } {
  const args = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout -'.split(' ');
  const pem = execFileSync('openssl', args, { stdio: 'pipe' });
  return { key: pem, cert: pem };
}

/** The region repeats across the world. */
export async function serveTiles(region: Region, protocol: Protocol) {
  const tiles = await Promise.all(
    squaresOf(region).map(({ path }) => readFile(new URL(path, FIXTURES))),
  );
  const link = new Link(MEGABITS_PER_SECOND);

  function answer(
    { url = '' }: IncomingMessage | Http2ServerRequest,
    response: ServerResponse | Http2ServerResponse,
  ): void {
    const [x, y] = url.split('/').slice(2).map(Number);
    const body = tiles[(y % region.rows) * region.columns + (x % region.columns)];
    response.setHeader('Access-Control-Allow-Origin', '*');
    response.setHeader('Cache-Control', 'no-store');
    const timer = setTimeout(() => link.send(response, body), LATENCY);
    response.on('close', () => clearTimeout(timer));
  }

  const isSecure = protocol === 'HTTP/2';
  const server = isSecure ? createSecureServer(selfSigned(), answer) : createServer(answer);
  const sockets: Socket[] = [];
  server.on('connection', (socket: Socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    template: `${isSecure ? 'https' : 'http'}://127.0.0.1:${port}/{z}/{x}/{y}`,
    close(): void {
      link.close();
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
