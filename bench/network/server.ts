/** A real HTTP/2 server on loopback. HTTP/1.1 would put the browser's own limit of six in the way. */
import { once } from 'node:events';
import { createSecureServer, type Http2ServerResponse, type Http2Session } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { generate } from 'selfsigned';
import { SharedLink } from '../harness/shared-link.ts';
import { DIP, LINK, SERVICE } from './plan.ts';

/** Answers the requests of one run. */
type Behaviour = (response: Http2ServerResponse) => void;

const between = (least: number, most: number) => least + (most - least) * Math.random();

function refusing(limitAt: (time: number) => number): Behaviour {
  const start = performance.now();
  let active = 0;
  return (response) => {
    if (active >= limitAt(performance.now() - start)) return void response.writeHead(429).end();
    active++;
    setTimeout(() => response.end(`${active--}`), between(SERVICE.least, SERVICE.most));
  };
}

function ofFixedBandwidth(): Behaviour {
  const link = new SharedLink(LINK.latency, LINK.bytesPerMs);
  return (response) =>
    link.send(response, new Uint8Array(between(LINK.leastBytes, LINK.mostBytes)));
}

const BEHAVIOURS: Record<string, (setting: number) => Behaviour> = {
  refusing: (limit) => refusing(() => limit),
  dipping: (limit) =>
    refusing((time) => (time >= DIP.from && time < DIP.until ? DIP.limit : limit)),
  link: ofFixedBandwidth,
  instant: (bytes) => (response) => response.end(new Uint8Array(bytes)),
};

/** A path is `/behaviour/setting/run/anything`. Each run meets the server afresh. */
export async function startServer() {
  const { private: key, cert } = await generate([{ name: 'commonName', value: '127.0.0.1' }]);
  const runs = new Map<string, Behaviour>();
  const server = createSecureServer({ key, cert, maxSessionMemory: 100 }, ({ url }, response) => {
    const [, behaviour, setting, run] = url.split('/');
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('cache-control', 'no-store');
    runs.getOrInsertComputed(run, () => BEHAVIOURS[behaviour](Number(setting)))(response);
  });
  const sessions: Http2Session[] = [];
  server.on('session', (session) => sessions.push(session));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]() {
      server.close();
      for (const session of sessions) session.destroy();
    },
  };
}
