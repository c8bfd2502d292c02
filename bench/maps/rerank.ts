/** Moves the view, re-ranks every waiting job, and takes the first: a lazy queue pays then. */
import { TaskGroup } from 'framelane';
import PriorityQueue from 'ol/structs/PriorityQueue.js';
import { expectCount, pick } from '../harness/check.ts';
import { range, shuffled } from '../harness/numbers.ts';
import type { Workload } from '../harness/protocol.ts';
import { ThinGroup } from './thin-group.ts';

interface Cell {
  key: string;
  x: number;
  y: number;
}

interface Ranking {
  rerankAndTake(): Cell | Promise<Cell>;
  dispose(): void;
}

type CreateRanking = (cells: Cell[], rank: (cell: Cell) => number) => Ranking;

const key = (cell: Cell) => cell.key;

const framelane: CreateRanking = (cells, rank) => {
  let take: (cell: Cell) => void;
  const group = new TaskGroup<Cell, void>({
    key,
    rank,
    concurrency: 1,
    run(cell) {
      group.pause();
      take(cell);
      return Promise.resolve();
    },
  });
  group.pause();
  group.update(cells);
  return {
    rerankAndTake: () =>
      new Promise((resolve) => {
        take = resolve;
        group.rerank();
        group.resume();
      }),
    dispose: () => group.dispose(),
  };
};

const thinFront: CreateRanking = (cells, rank) => {
  const group = new ThinGroup(rank);
  group.update(cells, key);
  return { rerankAndTake: () => group.rerankAndTake(), dispose: () => undefined };
};

const openLayers: CreateRanking = (cells, rank) => {
  const queue = new PriorityQueue(rank, key);
  for (const cell of cells) queue.enqueue(cell);
  return {
    rerankAndTake() {
      queue.reprioritize();
      return queue.dequeue();
    },
    dispose: () => queue.clear(),
  };
};

export const rerank: Workload = (contender) => {
  const create = pick(
    { framelane, 'thin front': thinFront, 'OpenLayers PriorityQueue': openLayers },
    contender,
  );
  let ranking: Ranking | undefined;
  let stops: Cell[];
  let centre = { x: 0, y: 0 };
  const rank = ({ x, y }: Cell) => (x - centre.x) ** 2 + (y - centre.y) ** 2;
  return {
    prepare({ size }) {
      const width = Math.ceil(Math.sqrt(size));
      const cells = range(size).map((index) => ({
        key: String(index),
        x: index % width,
        y: Math.floor(index / width),
      }));
      stops = shuffled(cells);
      ranking?.dispose();
      ranking = create(cells, rank);
    },
    async run() {
      // The view jumps onto a cell that still waits, so that cell must come first.
      centre = stops.pop()!;
      expectCount('rank of the first job', rank(await ranking!.rerankAndTake()), 0);
    },
    dispose: () => ranking?.dispose(),
  };
};
