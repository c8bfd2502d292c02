/** A static file server on loopback. */

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';

export interface ServeOptions {
  /** Sent with every response: cross-origin isolation, say, or a content security policy. */
  headers?: Record<string, string>;
}

export interface Server {
  /** The origin, with no trailing slash. */
  url: string;
  close(): Promise<void>;
}

/** Serves the files under `directory` on a free port. */
export async function serve(
  directory: string,
  { headers = {} }: ServeOptions = {},
): Promise<Server> {
  // `dev` reads the disk on each request instead of indexing the whole tree at the start.
  const files = sirv(directory, { dev: true });
  const server = createServer((request, response) => {
    response.setHeaders(new Headers(headers));
    files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
