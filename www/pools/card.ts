import { find, setText } from '../shared/dom.ts';
import { listing } from './listing.ts';
import { Run, type Settings, type Strategy } from './run.ts';
import { CAPACITY } from './server.ts';
import { Timeline } from './timeline.ts';
import { REQUESTS } from './workload.ts';

const URGENT = REQUESTS.filter(({ urgent }) => urgent).length;

const seconds = (time: number) => `${(time / 1000).toFixed(2)} s`;

/** One strategy's timeline, readings and code. It runs once it is in view, so nobody misses it. */
export class Card {
  readonly element: HTMLElement;
  readonly #strategy: Strategy;
  readonly #timeline: Timeline;
  #settings: Settings;
  #run: Run | undefined;
  #visible = false;
  #stale = true;

  constructor(strategy: Strategy, settings: Settings) {
    const template = find('#card', HTMLTemplateElement);
    this.element = find('.card', HTMLElement, document.importNode(template.content, true));
    this.#strategy = strategy;
    this.#settings = settings;
    this.#show({ title: strategy.title, summary: strategy.summary });
    find('code', HTMLElement, this.element).append(...listing(strategy));

    const canvas = find('canvas', HTMLCanvasElement, this.element);
    canvas.ariaLabel = `${strategy.title}: each call, and the server's load, over time`;
    this.#timeline = new Timeline(canvas);
    new ResizeObserver(() => this.#timeline.draw(this.#run)).observe(canvas);
    new IntersectionObserver((entries) => {
      for (const { isIntersecting } of entries) this.#visible = isIntersecting;
    }).observe(canvas);
  }

  restart(settings: Settings): void {
    this.#run?.cancel();
    this.#run = undefined;
    this.#settings = settings;
    this.#stale = true;
    this.element.ariaBusy = 'true';
  }

  /** Call it in every frame. */
  update(): void {
    if (this.#visible && !this.#run) {
      this.#run = new Run(this.#strategy, this.#settings);
      this.#stale = true;
    }
    if (!this.#stale) return;
    const run = this.#run;
    this.#stale = run !== undefined && !run.finished;
    this.#timeline.draw(run);
    const urgent = run?.urgentTimes ?? [];
    const peak = run?.peakLoad ?? 0;
    this.#show({
      time: seconds(run?.elapsed ?? 0),
      peak: String(peak),
      served: `${run?.served ?? 0}/${REQUESTS.length}`,
      calls: String(run?.server.calls.length ?? 0),
      'urgent-served': `${urgent.length}/${URGENT}`,
      urgent: urgent.length === 0 ? '–' : seconds(Math.max(...urgent)),
    });
    this.element.classList.toggle('overloaded', peak > CAPACITY);
    this.element.ariaBusy = String(!run?.finished);
  }

  #show(texts: Record<string, string>): void {
    for (const [name, text] of Object.entries(texts)) {
      setText(find(`[data-text=${name}]`, HTMLElement, this.element), text);
    }
  }
}
