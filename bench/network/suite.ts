/** Fetcher beside the other ways to pace requests, against a real server. */
import { cpu, elapsed } from '../harness/meters.ts';
import { format } from '../harness/report.ts';
import type { Case, Entry, Suite } from '../harness/session.ts';
import { ATTEMPTS, DIP, LINK, type NetworkParams, SERVICE, URGENT_INTERVAL } from './plan.ts';
import { startServer } from './server.ts';

const OURS = 'framelane';
const PEERS = ['p-queue, p-retry', 'p-queue, ky', 'bottleneck'];
const USUAL = 6;

const SERVERS = [
  { label: 'past 3', behaviour: 'refusing', limit: 3, size: 200 },
  { label: 'past 5', behaviour: 'refusing', limit: 5, size: 300 },
  { label: 'past 20', behaviour: 'refusing', limit: 20, size: 1200 },
  { label: `20, ${DIP.limit}, 20`, behaviour: 'dipping', limit: 20, size: 1400 },
];

/** With every slot of the server in use from first to last, and no time on the wire. */
function idealTime({ behaviour, limit, size }: (typeof SERVERS)[number]): number {
  const dip = behaviour === 'dipping' ? (DIP.until - DIP.from) * (1 - DIP.limit / limit) : 0;
  return (size * (SERVICE.least + SERVICE.most)) / 2 / limit + dip;
}

/** The warm-up opens the connection. */
function entry(workload: string, contender: string, params: NetworkParams): Entry<NetworkParams> {
  return { workload, contender, warmUp: [{ ...params, size: 1 }], params };
}

const limits: Case = async (session) => {
  using server = await startServer();
  const rows = [
    { name: OURS, label: `${OURS}, no options`, setting: () => undefined },
    ...PEERS.flatMap((name) => [
      { name, label: `${name} at ${USUAL}`, setting: () => USUAL },
      { name, label: `${name} at the server's limit`, setting: (limit: number) => limit },
    ]),
  ].filter(({ name }) => session.wants(name));
  const cells = [];
  for (const { name, setting } of rows) {
    const entries = SERVERS.map(({ behaviour, limit, size }) => {
      const url = `${server.url}/${behaviour}/${limit}`;
      return entry('backlog', name, {
        url,
        size: session.scale(size),
        concurrency: setting(limit),
      });
    });
    // These are bound by the server, so a peer's one round is as good as several.
    const figures = await session.sample(entries, elapsed, name === OURS ? 3 : 1);
    cells.push(
      figures.map(({ value, refused, lost }, column) => ({
        time: value / idealTime(SERVERS[column]),
        refused: (100 * refused) / SERVERS[column].size,
        lost,
      })),
    );
  }
  const ours = session.wants(OURS) ? cells[0] : [];
  return {
    title: 'A server that refuses',
    caption:
      'Time ÷ the ideal, refusals per 100 requests, and requests lost. Over HTTP/2, the server takes ' +
      `${SERVICE.least}–${SERVICE.most} ms for each request that it accepts. Each is tried ${ATTEMPTS} times.`,
    header: ['', ...SERVERS.map(({ label }) => label)],
    rows: cells.map((row, index) => [
      rows[index].label,
      ...row.map(({ time, refused, lost }) => `${format(time)}×, ${format(refused)}, ${lost}`),
    ]),
    targets: ours.flatMap(({ time, refused, lost }, column) => {
      const { label } = SERVERS[column];
      return [
        { label: `${label}: time ÷ the ideal`, value: time, unit: '×', atMost: 1.2 },
        { label: `${label}: refused`, value: refused, unit: '%', atMost: 6 },
        { label: `${label}: lost`, value: lost, unit: '', atMost: 0 },
      ];
    }),
  };
};

/** A fixed limit fills the link if it takes no more than this much longer than the quickest. */
const FULL = 1.05;

const urgent: Case = async (session) => {
  if (!session.wants(OURS)) return undefined;
  using server = await startServer();
  const settings = [undefined, 4, 6, 8, 12, 24];
  const params = { url: `${server.url}/link/0`, size: session.scale(500) };
  const entries = settings.map((concurrency) => entry('urgent', OURS, { ...params, concurrency }));
  const figures = await session.sample(entries, elapsed, 3);
  const [auto, ...fixed] = figures;
  const quickest = Math.min(...fixed.map(({ value }) => value));
  const best = Math.min(
    ...fixed.filter(({ value }) => value <= FULL * quickest).map(({ mean }) => mean),
  );
  return {
    title: 'An urgent request on a link of fixed bandwidth',
    caption:
      `In ms, median of 3 rounds. ${params.size} downloads share ${LINK.bytesPerMs / 1000} MB/s, ${LINK.latency} ms ` +
      `away, and a critical one joins them every ${URGENT_INTERVAL} ms. The best fixed limit is the one that ` +
      'answers those soonest, of all that fill the link.',
    header: ['concurrency', 'all downloads', 'an urgent one, mean', 'longest'],
    rows: figures.map(({ value, mean, longest }, row) => [
      `${settings[row] ?? 'auto'}`,
      ...[value, mean, longest].map(format),
    ]),
    targets: [
      {
        label: 'an urgent one: auto ÷ the best fixed limit',
        value: auto.mean / best,
        unit: '×',
        atMost: 2,
      },
    ],
  };
};

const cost: Case = async (session) => {
  using server = await startServer();
  const names = [OURS, ...PEERS].filter((name) => session.wants(name));
  const bodies = [
    { bytes: 1000, size: 1500 },
    { bytes: 200_000, size: 300 },
  ];
  const entries = names.flatMap((contender) =>
    bodies.map(({ bytes, size }) => {
      const params = {
        url: `${server.url}/instant/${bytes}`,
        size: session.scale(size),
        concurrency: USUAL,
      };
      return {
        workload: 'served',
        contender,
        warmUp: [{ ...params, size: session.scale(100) }],
        params,
      };
    }),
  );
  const meter = cpu(session.engine);
  const figures = await session.sample(entries, meter, 3);
  const costs = figures.map(({ value }, index) => (1000 * value) / entries[index].params.size);
  return {
    title: 'The cost of a request',
    caption: `In µs: ${meter.name}, median of 3 rounds, ${USUAL} at a time from a server that answers at once.`,
    header: ['', ...bodies.map(({ bytes }) => `${bytes / 1000} KB`)],
    rows: names.map((name) => [name, ...costs.splice(0, bodies.length).map(format)]),
    targets: [],
  };
};

export const suite: Suite = { limits, urgent, cost };
