/**
 * What keeping order costs: read lines one by one, process them in a window, and print them.
 * Like the sleeps, it runs in Node with every contender at once.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'framelane';
import pMap, { pMapIterable } from 'p-map';
import { expectIncrements } from '../harness/check.ts';
import { median, range, seededRandom } from '../harness/numbers.ts';
import { format } from '../harness/report.ts';
import type { Case } from '../harness/session.ts';

const ROUNDS = 3;
const concurrency = 30;

interface Line {
  number: number;
  /** In milliseconds. */
  reading: number;
  processing: number;
}

type Print = (result: number) => void;
type Pipeline = (source: AsyncIterable<Line>, print: Print) => Promise<unknown>;

async function* read(lines: Line[]): AsyncGenerator<Line> {
  for (const line of lines) yield await sleep(line.reading, line);
}

const processLine = (line: Line) => sleep(line.processing, line.number);

async function printAll(results: AsyncIterable<number>, print: Print): Promise<void> {
  for await (const result of results) print(result);
}

const pMapUnordered: Pipeline = (source, print) =>
  pMap(source, (line) => processLine(line).then(print), { concurrency });

const pipelines: Record<string, { ordered: Pipeline; unordered: Pipeline }> = {
  framelane: {
    ordered: (source, print) => printAll(new Pool({ concurrency }).map(source, processLine), print),
    unordered: (source, print) =>
      printAll(new Pool({ concurrency }).map(source, processLine, { ordered: false }), print),
  },
  'p-map': {
    ordered: (source, print) => printAll(pMapIterable(source, processLine, { concurrency }), print),
    unordered: pMapUnordered,
  },
  'p-map, with no backpressure': {
    ordered: (source, print) =>
      printAll(pMapIterable(source, processLine, { concurrency, backpressure: Infinity }), print),
    unordered: pMapUnordered,
  },
};

async function time(
  name: string,
  mode: 'ordered' | 'unordered',
  lines: Line[],
  rounds: number,
): Promise<number> {
  const times: number[] = [];
  while (times.length < rounds) {
    const printed: number[] = [];
    const start = performance.now();
    await pipelines[name][mode](read(lines), (result) => printed.push(result));
    times.push(performance.now() - start);
    expectIncrements(mode === 'ordered' ? printed : printed.sort((a, b) => a - b), lines.length);
  }
  return median(times);
}

export const lines: Case = async (session) => {
  const names = Object.keys(pipelines).filter((name) => session.wants(name));
  if (names.length === 0) return undefined;
  const random = seededRandom();
  const input = range(session.scale(1000)).map((index) => ({
    number: index + 1,
    reading: Math.floor(random() * 6),
    processing: Math.floor(random() * 100),
  }));
  const rounds = session.quick ? 1 : ROUNDS;
  const times = await Promise.all(
    names.map((name) =>
      Promise.all([time(name, 'unordered', input, rounds), time(name, 'ordered', input, rounds)]),
    ),
  );
  const ratios = times.map(([unordered, ordered]) => ordered / unordered);
  return {
    title: 'The cost of keeping order',
    caption:
      `In ms to read ${format(input.length)} lines (up to 5 ms each), process them (up to 99 ms) ` +
      `on ${concurrency} slots and print them: Node ${process.versions.node}, median of ${rounds} rounds.`,
    header: ['', 'unordered', 'in order', 'ratio'],
    rows: names.map((name, row) => [name, ...times[row].map(format), `${format(ratios[row])}×`]),
    targets: [
      {
        label: 'time of framelane in order ÷ unordered',
        value: ratios[names.indexOf('framelane')] ?? NaN,
        unit: '×',
        atMost: 1.03,
      },
    ],
  };
};
