/** The front page: wires the map, its controls and its instruments together. */

import { loadAtlas } from './atlas/load.ts';
import { readView, writeView } from './map/address.ts';
import { Camera } from './map/camera.ts';
import { LABEL_TYPEFACE } from './map/paint.ts';
import { queueMeters } from './map/queue-meters.ts';
import { Renderer } from './map/renderer.ts';
import { ScheduledRunner, UnscheduledRunner, type Runner } from './map/runners.ts';
import { Tour } from './map/tour.ts';
import { workerLanes } from './map/worker-lanes.ts';
import { everyFrame, find, setText } from './shared/dom.ts';
import { startFrameChart } from './shared/frame-chart.ts';
import { attachGestures } from './shared/gestures.ts';

const HOME = { zoom: 3.5, latitude: 41, longitude: 20 };
const ATLAS_FOLDER = new URL('atlas/', location.href).href;
/** Browsers limit how often a page may change its address. */
const ADDRESS_INTERVAL = 500;

const element = (id: string) => find(`#${id}`, HTMLElement);
const map = element('map');
const message = element('message');
const budget = find('#budget', HTMLInputElement);
const unscheduledSwitch = find('#unscheduled', HTMLInputElement);

function showError(error: unknown): void {
  setText(message, `The map could not be drawn. ${String(error)}`);
}

const camera = new Camera(map);
camera.view = readView() ?? HOME;
addEventListener('hashchange', () => (camera.view = readView() ?? HOME));

const zoomBy = attachGestures(map, camera);
element('zoom-in').addEventListener('click', () => zoomBy(2));
element('zoom-out').addEventListener('click', () => zoomBy(0.5));

const tour = new Tour(camera);
const tourButton = element('tour');
tourButton.addEventListener('click', () => (tour.flying ? tour.stop() : tour.start()));
for (const input of ['pointerdown', 'wheel', 'keydown']) {
  map.addEventListener(input, () => tour.stop(), { passive: true });
}

startFrameChart(find('#frames', HTMLCanvasElement), element('worst-frame'));

// A canvas does not wait for fonts. These letters bring in the Latin subsets that names use.
await document.fonts.load(`12px ${LABEL_TYPEFACE}`, 'aŁạ');

const reportChannel = `workers-${Math.random()}`;
const showWorkers = workerLanes(element('workers'), reportChannel);
const scheduled = new ScheduledRunner(ATLAS_FOLDER, reportChannel);
const renderer = new Renderer(map, camera, scheduled, showError);

budget.addEventListener('input', () => {
  scheduled.manager.processLimitTime = budget.valueAsNumber;
  setText(element('budget-reading'), `${budget.value} ms`);
});

// The main thread needs its own copy of the atlas only if it is to do the workers' part.
let unscheduled: Promise<Runner> | undefined;

async function switchRunner(): Promise<void> {
  unscheduled ??= loadAtlas(ATLAS_FOLDER).then((atlas) => new UnscheduledRunner(atlas));
  const alternative = await unscheduled;
  budget.disabled = unscheduledSwitch.checked;
  renderer.use(unscheduledSwitch.checked ? alternative : scheduled);
}

unscheduledSwitch.addEventListener('change', () => void switchRunner().catch(showError));

const showQueues = queueMeters(element('queues'), [scheduled.workers, scheduled.manager]);
const [drawn, cancelled] = [element('drawn'), element('cancelled')];

everyFrame(() => {
  tour.update();
  renderer.update();
  showQueues();
  showWorkers();
  map.ariaBusy = String(renderer.busy);
  setText(tourButton, tour.flying ? 'Stop the tour' : 'Take a tour');
  setText(drawn, String(renderer.tally.drawn));
  setText(cancelled, String(renderer.tally.cancelled));
});

setInterval(() => {
  if (!renderer.busy) writeView(camera.view);
}, ADDRESS_INTERVAL);
