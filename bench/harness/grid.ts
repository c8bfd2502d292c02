/** Sampling for cases that lay out and judge a table of their own. */
import type { Meter } from './meters.ts';
import type { Figures, Params } from './protocol.ts';
import type { Entry, Session } from './session.ts';

/** The figures of each entry, in the same rows and columns. */
export async function sampleGrid<P extends Params>(
  session: Session,
  grid: Entry<P>[][],
  meter: Meter,
  rounds: number,
): Promise<Figures[][]> {
  const figures = await session.sample(grid.flat(), meter, rounds);
  return grid.map((row) => figures.splice(0, row.length));
}
