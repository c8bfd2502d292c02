/** The usual shape of a case: contenders down the side, variants across, cost per task inside. */
import type { Meter } from './meters.ts';
import type { Params } from './protocol.ts';
import { format, type Section, type Target } from './report.ts';
import type { Entry, Session } from './session.ts';

const PER_MILLISECOND = { ns: 1e6, µs: 1e3, ms: 1 };

/** Enough trivial tasks for the JIT to settle. */
const WARM_UP = 100_000;

export interface Contender {
  name: string;
  /**
   * Targets compare each of `ours` with the peers. The floor is the least code that does the job.
   * A reference is only shown.
   */
  role: 'ours' | 'peer' | 'floor' | 'reference';
  /** The most tasks that it gets through in reasonable time. */
  limit?: number;
}

export interface Column {
  label: string;
  workload: string;
  size: number;
  /** Runs in one sample, where one alone is too short to measure. */
  repeat?: number;
  /** The most tasks to run before measuring. */
  warmUp?: number;
  /** The contenders that can do it, if not all can. */
  entrants?: string[];
  /** A target: how many times as fast as the best peer. */
  speedUp?: number;
  /** The same, for each peer that it names. */
  speedUpOver?: Record<string, number>;
  /** A target: how much more than the best peer a task may cost, in the comparison's unit. */
  margin?: number;
  /** A target: how many times the floor's cost. */
  floorRatio?: number;
}

export interface Comparison {
  title: string;
  /** What one task is. */
  per: string;
  note?: string;
  meter: Meter;
  unit: keyof typeof PER_MILLISECOND;
  rounds: number;
  contenders: Contender[];
  columns: Column[];
}

type Result = Contender & { cost: number };

interface Cell {
  cost: number;
  text: string;
}

export async function compare(
  session: Session,
  comparison: Comparison,
): Promise<Section | undefined> {
  const { title, per, note = '', meter, unit, rounds, columns } = comparison;
  const contenders = comparison.contenders.filter(
    (contender) =>
      session.wants(contender.name) && columns.some((column) => enters(contender, column)),
  );
  if (contenders.length === 0) return undefined;

  const cells = await measure(session, { ...comparison, contenders });
  return {
    title,
    caption: `In ${unit} per ${per}: ${meter.name}, median of ${rounds} rounds. ${note}`.trim(),
    header: ['', ...columns.map(({ label }) => label)],
    rows: contenders.map(({ name, role }, row) => [
      role === 'floor' || role === 'reference' ? `${name} (${role})` : name,
      ...cells[row].map(({ text }) => text),
    ]),
    targets: columns.flatMap((column, index) =>
      targetsOf(
        column,
        contenders.map((contender, row) => ({ ...contender, cost: cells[row][index].cost })),
        unit,
      ),
    ),
  };
}

async function measure(session: Session, comparison: Comparison): Promise<Cell[][]> {
  const { contenders, columns, meter, rounds, unit } = comparison;
  const grid = contenders.map((contender) =>
    columns.map((column) =>
      enters(contender, column) ? entryFor(session, contender, column) : undefined,
    ),
  );
  // A limit can make two columns the same, and then one measurement serves both.
  const keyOf = (entry: Entry) => JSON.stringify(entry);
  const distinct = new Map(
    grid
      .flat()
      .filter((entry) => entry !== undefined)
      .map((entry) => [keyOf(entry), entry]),
  );
  const figures = await session.sample([...distinct.values()], meter, rounds);
  const keys = [...distinct.keys()];

  return grid.map((row) =>
    row.map((entry, index) => {
      if (!entry) return { cost: Infinity, text: 'not offered' };
      const { size, repeat = 1 } = entry.params;
      const { value } = figures[keys.indexOf(keyOf(entry))];
      const cost = (value * PER_MILLISECOND[unit]) / (size * repeat);
      const limited = size < session.scale(columns[index].size);
      return { cost, text: format(cost) + (limited ? ` (at ${format(size)})` : '') };
    }),
  );
}

function enters({ name }: Contender, { entrants }: Column): boolean {
  return entrants?.includes(name) ?? true;
}

function entryFor(session: Session, { name, limit = Infinity }: Contender, column: Column): Entry {
  const { workload, repeat = 1, warmUp = WARM_UP } = column;
  const upTo = (most: number): Params => {
    const size = Math.min(column.size, most);
    return {
      size: session.scale(size),
      repeat: session.scale(Math.min(repeat, Math.floor(most / size))),
    };
  };
  return {
    workload,
    contender: name,
    warmUp: [upTo(Math.min(limit / 2, warmUp))],
    params: upTo(limit),
  };
}

function targetsOf(column: Column, results: Result[], unit: string): Target[] {
  const { label, speedUp, speedUpOver = {}, margin, floorRatio } = column;
  const inRole = (wanted: Contender['role']) => results.filter(({ role }) => role === wanted);
  const peers = inRole('peer').sort((a, b) => a.cost - b.cost);
  const [best, floor] = [peers.at(0), inRole('floor').at(0)];
  return inRole('ours').flatMap(({ name, cost }) => {
    const targets: Target[] = [];
    for (const peer of peers) {
      const atLeast = speedUpOver[peer.name] ?? (peer === best ? speedUp : undefined);
      if (atLeast === undefined) continue;
      const what = `${label}: speed of ${name} ÷ ${peer.name}`;
      targets.push({ label: what, value: peer.cost / cost, unit: '×', atLeast });
    }
    if (best && margin !== undefined) {
      const what = `${label}: cost of ${name} − ${best.name}`;
      targets.push({ label: what, value: cost - best.cost, unit: ` ${unit}`, atMost: margin });
    }
    if (floor && floorRatio !== undefined) {
      const what = `${label}: cost of ${name} ÷ the floor`;
      targets.push({ label: what, value: cost / floor.cost, unit: '×', atMost: floorRatio });
    }
    return targets;
  });
}
