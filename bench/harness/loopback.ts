/** A real server on loopback, which lets any page read it and none cache it. */
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { createSecureServer, type Http2ServerResponse } from 'node:http2';
import type { AddressInfo, Socket } from 'node:net';
import { generate } from 'selfsigned';

export type Protocol = 'HTTP/1.1' | 'HTTP/2';
export type Reply = ServerResponse | Http2ServerResponse;

export async function listen(protocol: Protocol, answer: (path: string, reply: Reply) => void) {
  function onRequest({ url = '' }: { url?: string }, reply: Reply): void {
    reply.setHeader('access-control-allow-origin', '*');
    reply.setHeader('cache-control', 'no-store');
    answer(url, reply);
  }
  // Browsers speak HTTP/2 only over TLS.
  const pem =
    protocol === 'HTTP/2' && (await generate([{ name: 'commonName', value: '127.0.0.1' }]));
  const server = pem
    ? createSecureServer({ key: pem.private, cert: pem.cert, maxSessionMemory: 100 }, onRequest)
    : createServer(onRequest);
  const sockets: Socket[] = [];
  server.on('connection', (socket: Socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `${pem ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
