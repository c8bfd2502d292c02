/** The servers to pace requests to. HTTP/1.1 would put the browser's own limit of six in the way. */
import { listen, type Reply } from '../harness/loopback.ts';
import { SharedLink } from '../harness/shared-link.ts';
import { DIP, LINK, SERVICE } from './plan.ts';

/** Answers the requests of one run. */
type Behaviour = (response: Reply) => void;

const between = (least: number, most: number) => least + (most - least) * Math.random();

function refusing(limitAt: (time: number) => number): Behaviour {
  const start = performance.now();
  let active = 0;
  return (response) => {
    if (active >= limitAt(performance.now() - start))
      return void Object.assign(response, { statusCode: 429 }).end();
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
export function startServer() {
  const runs = new Map<string, Behaviour>();
  return listen('HTTP/2', (path, reply) => {
    const [, behaviour, setting, run] = path.split('/');
    if (!runs.has(run)) runs.set(run, BEHAVIOURS[behaviour](Number(setting)));
    runs.get(run)?.(reply);
  });
}
