/** Moves a view of many waiting jobs, so that every rank changes and one item in a hundred is new. */
import { TaskGroup } from 'framelane';
import { expectCount, pick } from '../harness/check.ts';
import { range, sum } from '../harness/numbers.ts';
import type { Workload } from '../harness/protocol.ts';
import { ThinGroup } from './thin-group.ts';

interface Cell {
  x: number;
  y: number;
}

interface Callbacks {
  key: (cell: Cell) => string | number;
  rank: (cell: Cell) => number;
}

/** Returns what takes a view, and says how many keys it then holds. */
type CreateView = (callbacks: Callbacks) => (cells: Cell[]) => number;

const COLUMNS = 100;

const framelane: CreateView = (callbacks) => {
  const group = new TaskGroup({ ...callbacks, run: () => Promise.resolve() });
  group.pause();
  return (cells) => {
    group.update(cells);
    return sum(group.status.map(({ size }) => size));
  };
};

const thinFront: CreateView = ({ key, rank }) => {
  const group = new ThinGroup(rank);
  return (cells) => group.update(cells, key);
};

/** It keeps no order, and neither finds nor drops what has left the view. */
const barePass: CreateView = ({ key, rank }) => {
  const entries = new Map<string | number, { rank: number }>();
  return (cells) => {
    for (const cell of cells) {
      const name = key(cell);
      const entry = entries.get(name);
      if (entry) entry.rank = rank(cell);
      else entries.set(name, { rank: rank(cell) });
    }
    return cells.length;
  };
};

function updating(key: Callbacks['key']): Workload {
  return (contender) => {
    let left = 0;
    const rank = ({ x, y }: Cell) => (x - left - COLUMNS / 2) ** 2 + y ** 2;
    const update = pick(
      { framelane, 'thin front': thinFront, 'a bare pass over a Map': barePass },
      contender,
    )({ key, rank });
    let views: Cell[][];
    return {
      prepare({ size, repeat = 1 }) {
        const rows = size / COLUMNS;
        const cells = range(size + rows * repeat).map((index) => ({
          x: left + Math.floor(index / rows),
          y: index % rows,
        }));
        views = range(repeat + 1).map((step) => cells.slice(step * rows, step * rows + size));
        update(views.reverse().pop()!);
      },
      run({ size }) {
        left++;
        expectCount('keys in view', update(views.pop()!), size);
      },
    };
  };
}

export const updateByName = updating(({ x, y }) => `${x}/${y}`);
export const updateByNumber = updating(({ x, y }) => x * 2 ** 16 + y);
