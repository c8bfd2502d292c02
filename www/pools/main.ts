/** The pools page: a card for each strategy, and the controls that they share. */

import { everyFrame, find, setText } from '../shared/dom.ts';
import { Card } from './card.ts';
import type { Settings, Strategy } from './run.ts';
import { PACING, RETRIES } from './strategies.ts';

const concurrency = find('#concurrency', HTMLInputElement);
const failureRate = find('#failure-rate', HTMLInputElement);

function settings(): Settings {
  return { concurrency: concurrency.valueAsNumber, failureRate: failureRate.valueAsNumber / 100 };
}

function addCards(selector: string, strategies: Strategy[]): Card[] {
  const added = strategies.map((strategy) => new Card(strategy, settings()));
  find(selector, HTMLElement).append(...added.map((card) => card.element));
  return added;
}

const cards = [...addCards('#pacing', PACING), ...addCards('#retries', RETRIES)];

function restart(): void {
  setText(find('#concurrency-reading', HTMLElement), concurrency.value);
  setText(find('#failure-reading', HTMLElement), `${failureRate.value}%`);
  for (const card of cards) card.restart(settings());
}

concurrency.addEventListener('input', restart);
failureRate.addEventListener('input', restart);
find('#again', HTMLButtonElement).addEventListener('click', restart);

// The clocks are real, so let the typeface arrive, and the page settle, before they start.
await document.fonts.ready;

everyFrame(() => {
  for (const card of cards) card.update();
});
