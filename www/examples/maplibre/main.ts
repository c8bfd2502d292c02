import { TaskManager } from 'framelane';
import { Map as MapLibre, Marker, setWorkerUrl } from 'maplibre-gl';
import 'maplibre-gl/dist/maplibre-gl.css';
import workerUrl from 'maplibre-gl/dist/maplibre-gl-worker.mjs?worker&url';
import { find } from '../../shared/dom.ts';

setWorkerUrl(workerUrl);
const map = new MapLibre({
  container: 'map',
  zoom: 3,
  style: {
    version: 8,
    sources: {},
    layers: [{ id: 'ground', type: 'background', paint: { 'background-color': '#0e131d' } }],
  },
});

// The map owns the frames. It draws, then lends a slice; waiting work asks it to draw again.
const manager = new TaskManager({ frames: 'manual' });
map.on('render', () => manager.tick());
manager.on('pending', () => map.triggerRepaint());

const button = find('button', HTMLButtonElement);
const output = find('output', HTMLOutputElement);

function addMarker(index: number): void {
  const [angle, radius] = [index * 2.4, Math.sqrt(index) * 1.3];
  new Marker({ color: `hsl(${160 + index / 3} 70% 62%)`, scale: 0.6 })
    .setLngLat([radius * Math.cos(angle), radius * Math.sin(angle)])
    .addTo(map);
  output.value = String(index + 1);
}

button.addEventListener('click', () => {
  button.disabled = true;
  for (let index = 0; index < 300; index++) void manager.run(() => addMarker(index));
});

await map.once('idle');
button.disabled = false;
