/** The tiles page: the map, its controls and its instruments. */

import { everyFrame, find, setText } from '../shared/dom.ts';
import { attachGestures } from '../shared/gestures.ts';
import { inspect } from '../shared/inspector.ts';
import { pageReady } from '../shared/page-ready.ts';
import { slider } from '../shared/slider.ts';
import { listing } from './listing.ts';
import { frames, loader, network, workers } from './loader.ts';
import { conditions } from './network.ts';
import { REGIONS } from './regions.ts';
import { followStages } from './stages.ts';
import { TileMap } from './tile-map.ts';

const byId = (id: string) => find(`#${id}`, HTMLElement);

slider('latency', ' ms', (latency) => (conditions.latency = latency));
slider('failure-rate', '%', (percent) => (conditions.failureRate = percent / 100));
byId('listing').append(...listing());
followStages();

inspect([loader, network, workers, frames]);

// The map measures its element and writes names in the page's typeface, so both must be ready.
await pageReady();

const element = byId('map');
const map = new TileMap(element, byId('overview'), REGIONS[0]);
const zoom = attachGestures(element, map);
byId('zoom-in').addEventListener('click', () => zoom(1.5));
byId('zoom-out').addEventListener('click', () => zoom(1 / 1.5));
byId('reload').addEventListener('click', () => map.reload());

const buttons = REGIONS.map((region, index) => {
  const button = document.createElement('button');
  button.textContent = region.name;
  button.ariaPressed = String(index === 0);
  button.addEventListener('click', () => {
    for (const other of buttons) other.ariaPressed = String(other === button);
    map.visit(region);
  });
  return button;
});
byId('regions').append(...buttons);

const cancelled = byId('cancelled');
const rows = document.querySelectorAll<HTMLElement>('#stages [data-stage]');
everyFrame(() => {
  const stages: string[] = [...map.tiles.values()].map((tile) => tile.stage);
  for (const row of rows) {
    const count = stages.filter((stage) => stage === row.dataset.stage).length;
    setText(find('span', HTMLElement, row), String(count));
  }
  setText(cancelled, String(map.cancelled));
  const busy = String(loader.status.some(({ size, running }) => size + running > 0));
  if (element.ariaBusy !== busy) element.ariaBusy = busy;
});
