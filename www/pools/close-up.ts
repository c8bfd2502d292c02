import {
  Pool,
  type MapOptions,
  type PoolOptions,
  type Source,
  type Task,
  type Outcome,
} from 'framelane';
import { find } from '../shared/dom.ts';
import { inspect } from '../shared/inspector.ts';
import { Run, type Scene, type Settings, type Strategy } from './run.ts';
import type { Request } from './workload.ts';

/** A pool that names itself and its requests, and opens the inspector. It spares the recipes that. */
function inspectedPool(name: string): Scene['Pool'] {
  return class extends Pool<string> {
    constructor(options?: PoolOptions) {
      super({ ...options, name });
      inspect([this]);
    }

    override map<I, R>(
      source: Source<I>,
      action: (item: I, task: Task) => Outcome<R>,
      options?: MapOptions<I, NoInfer<R>>,
    ) {
      const each = (item: I) => ({ name: (item as Request).name });
      return super.map(source, action, { ...options, each });
    }
  };
}

/** One more run of the chosen strategy, under the inspector. Like a card, it waits to be in view. */
export class CloseUp {
  readonly #strategies: Strategy[];
  readonly #choice = find('#strategy', HTMLSelectElement);
  #settings: Settings;
  #run: Run | undefined;
  #visible = false;

  constructor(strategies: Strategy[], first: Strategy, settings: Settings) {
    this.#strategies = strategies;
    this.#settings = settings;
    this.#choice.append(...strategies.map(({ title }) => new Option(title)));
    this.#choice.selectedIndex = strategies.indexOf(first);
    this.#choice.addEventListener('change', () => this.restart(this.#settings));
    new IntersectionObserver((entries) => {
      for (const { isIntersecting } of entries) this.#visible = isIntersecting;
    }).observe(find('#inspector', HTMLElement));
  }

  restart(settings: Settings): void {
    this.#run?.cancel();
    this.#run = undefined;
    this.#settings = settings;
  }

  /** Call it in every frame. */
  update(): void {
    if (!this.#visible || this.#run) return;
    const strategy = this.#strategies[this.#choice.selectedIndex];
    this.#run = new Run(strategy, this.#settings, inspectedPool(strategy.title));
  }
}
