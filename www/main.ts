/** The front page: wires the map, its controls and its instruments together. */

import { addressWriter, readView } from './map/address.ts';
import { Camera } from './map/camera.ts';
import { loadLabelFont } from './map/label-font.ts';
import { Renderer } from './map/renderer.ts';
import { ScheduledRunner, UnscheduledRunner } from './map/runners.ts';
import { Tour } from './map/tour.ts';
import { everyFrame, find, setText } from './shared/dom.ts';
import { attachGestures } from './shared/gestures.ts';
import { inspect } from './shared/inspector.ts';
import { slider } from './shared/slider.ts';

const HOME = { zoom: 3.5, latitude: 41, longitude: 20 };
const ATLAS_FOLDER = new URL('atlas/', location.href).href;

const element = (id: string) => find(`#${id}`, HTMLElement);
const map = element('map');

const camera = new Camera(map);
const tour = new Tour(camera);
const writeAddress = addressWriter();
camera.view = readView(location.href) ?? HOME;
addEventListener('hashchange', ({ newURL }) => {
  tour.stop();
  camera.view = readView(newURL) ?? HOME;
});

// The tour sets the view in every frame, so it has to give way to any move by the user.
const zoomBy = attachGestures(map, {
  pan(dx, dy) {
    tour.stop();
    camera.pan(dx, dy);
  },
  zoom(factor, x, y) {
    tour.stop();
    camera.zoom(factor, x, y);
  },
});
map.addEventListener('pointerdown', () => tour.stop());
element('zoom-in').addEventListener('click', () => zoomBy(2));
element('zoom-out').addEventListener('click', () => zoomBy(0.5));

const tourButton = element('tour');
tourButton.addEventListener('click', () => (tour.flying ? tour.stop() : tour.start()));

const scheduled = new ScheduledRunner(ATLAS_FOLDER);
const unscheduled = new UnscheduledRunner(ATLAS_FOLDER);
const renderer = new Renderer(map, camera, scheduled);

const budget = slider('budget', ' ms', (time) => (scheduled.manager.processLimitTime = time));
const unscheduledSwitch = find('#unscheduled', HTMLInputElement);

function applySwitch(): void {
  const { checked } = unscheduledSwitch;
  budget.disabled = checked;
  renderer.use(checked ? unscheduled : scheduled);
  if (checked) unscheduled.preload();
}

unscheduledSwitch.addEventListener('change', applySwitch);
applySwitch();

let font: 'loading' | 'failing' | 'loaded' = 'loading';
void loadLabelFont(() => (font = 'failing')).then(() => {
  font = 'loaded';
  renderer.redraw('labels');
});

const message = element('message');
const hint = message.textContent;

function currentMessage(): string {
  if (renderer.failure !== undefined) {
    return `The map could not be drawn. Trying again… (${renderer.failure})`;
  }
  return font === 'failing' ? 'The font did not load. Trying again…' : hint;
}

const [drawn, cancelled] = [element('drawn'), element('cancelled')];

everyFrame(() => {
  tour.update();
  // Waiting for the font's first try saves drawing the labels twice.
  if (font !== 'loading') renderer.update();
  writeAddress(camera.view);
  inspect(scheduled.queues);
  map.ariaBusy = String(renderer.busy);
  setText(message, currentMessage());
  setText(tourButton, tour.flying ? 'Stop the tour' : 'Take a tour');
  setText(drawn, String(scheduled.shaped));
  setText(cancelled, String(renderer.tally.cancelled));
});
