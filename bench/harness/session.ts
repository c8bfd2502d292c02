/** Takes samples for one suite, in one browser. */
import type { Engine, Page } from '../../scripts/browsers/launch.ts';
import type { Meter } from './meters.ts';
import { median } from './numbers.ts';
import type { Figures, PageApi, Params } from './protocol.ts';
import type { Section } from './report.ts';
import type { Site } from './site.ts';

/** Inside `page.evaluate` only. */
declare const bench: PageApi;

/** A case has no section where it cannot be measured, or where `--only` leaves it nobody. */
export type Case = (session: Session) => Promise<Section | undefined>;
export type Suite = Record<string, Case>;

export interface Entry<P extends Params = Params> {
  workload: string;
  contender: string;
  /** Unmeasured runs that come first, on the same page. */
  warmUp: P[];
  params: P;
}

export interface Settings {
  quick: boolean;
  /** Beginnings of contenders' names. Empty means all. */
  only: string[];
}

export class Session {
  readonly engine: Engine;
  readonly site: Site;
  readonly quick: boolean;
  readonly #page: Page;
  readonly #only: string[];

  constructor(page: Page, site: Site, { quick, only }: Settings) {
    this.engine = page.engine;
    this.site = site;
    this.quick = quick;
    this.#page = page;
    this.#only = only;
  }

  wants(contender: string): boolean {
    return this.#only.length === 0 || this.#only.some((name) => contender.startsWith(name));
  }

  /** The size to use in place of `full`: a smoke run does a hundredth of the work. */
  scale(full: number): number {
    return this.quick ? Math.ceil(full / 100) : full;
  }

  /**
   * The median of each figure, for each entry. Entries take turns within a round, so that a
   * spell of noise falls on all of them.
   */
  async sample<P extends Params>(
    entries: Entry<P>[],
    meter: Meter,
    rounds: number,
  ): Promise<Figures[]> {
    const samples = entries.map((): Figures[] => []);
    for (let round = 0; round < (this.quick ? 1 : rounds); round++) {
      for (const [index, entry] of entries.entries()) {
        try {
          samples[index].push(await this.#sampleOnce(entry, meter));
        } catch (cause) {
          throw new Error(`${entry.contender} failed at ${entry.workload}`, { cause });
        }
      }
    }
    return samples.map(medians);
  }

  async #sampleOnce(
    { workload, contender, warmUp, params }: Entry,
    meter: Meter,
  ): Promise<Figures> {
    const page = this.#page;
    const prepare = (params: Params) => page.evaluate((params) => bench.prepare(params), params);

    await page.goto(this.site.url(meter.isolated));
    // Pages share a heap, and no contender should pay for the garbage of the one before.
    if (this.engine === 'chromium') await page.cdp('HeapProfiler.collectGarbage');
    await page.evaluate((...names) => bench.open(...names), workload, contender);
    for (const practice of warmUp) {
      await prepare(practice);
      await page.evaluate((params) => bench.run(params), practice);
    }
    await prepare(params);
    const figures = await meter.read(page, params);
    await page.evaluate(() => bench.close());
    return figures;
  }
}

function medians(samples: Figures[]): Figures {
  return Object.fromEntries(
    Object.keys(samples[0]).map((name) => [name, median(samples.map((sample) => sample[name]))]),
  );
}
