import { TaskManager } from 'framelane';
import { circleMarker, map as createMap } from 'leaflet';
import 'leaflet/dist/leaflet.css';
import { find } from '../../shared/dom.ts';

const map = createMap('map', { preferCanvas: true }).setView([0, 0], 4);
const manager = new TaskManager();

const button = find('button', HTMLButtonElement);
const output = find('output', HTMLOutputElement);

/** Row by row: Leaflet redraws the box around what is new, so neighbours should come together. */
function* points(): Generator<[latitude: number, longitude: number]> {
  for (let row = 0; row < 250; row++) {
    for (let column = 0; column < 400; column++) {
      yield [25 - row / 5 + Math.sin(column / 20 + row / 25) / 2, column / 4 - 50];
    }
  }
}

function addPoint([latitude, longitude]: [number, number]): void {
  const color = `hsl(${210 + longitude} 70% 62%)`;
  const style = { color, radius: 1, stroke: false, fillOpacity: 0.8, interactive: false };
  circleMarker([latitude, longitude], style).addTo(map);
}

button.addEventListener('click', () => {
  button.disabled = true;
  void manager.run(function* () {
    let added = 0;
    for (const point of points()) {
      addPoint(point);
      if (++added % 100 > 0) continue;
      output.value = String(added);
      yield;
    }
  });
});
button.disabled = false;
