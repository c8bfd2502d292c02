/** The pools page: a card for each strategy, and the controls that they share. */

import { everyFrame, find } from '../shared/dom.ts';
import { pageReady } from '../shared/page-ready.ts';
import { slider } from '../shared/slider.ts';
import { Card } from './card.ts';
import { CloseUp } from './close-up.ts';
import type { Settings, Strategy } from './run.ts';
import { PACING, RETRIES } from './strategies.ts';

const settings: Settings = { concurrency: 1, failureRate: 0 };

function addCards(selector: string, strategies: Strategy[]): Card[] {
  const added = strategies.map((strategy) => new Card(strategy, settings));
  find(selector, HTMLElement).append(...added.map((card) => card.element));
  return added;
}

const views = [
  ...addCards('#pacing', PACING),
  ...addCards('#retries', RETRIES),
  new CloseUp([...PACING, ...RETRIES], RETRIES[0], settings),
];

function restart(change: Partial<Settings> = {}): void {
  Object.assign(settings, change);
  for (const view of views) view.restart(settings);
}

slider('concurrency', '', (concurrency) => restart({ concurrency }));
slider('failure-rate', '%', (percent) => restart({ failureRate: percent / 100 }));
find('#again', HTMLButtonElement).addEventListener('click', () => restart());

// The clocks are real, so let the typeface arrive, and the page settle, before they start.
await pageReady();

everyFrame(() => {
  for (const view of views) view.update();
});
