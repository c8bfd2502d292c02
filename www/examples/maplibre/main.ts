import { TaskManager } from 'framelane';
import { Map as MapLibre, setWorkerUrl } from 'maplibre-gl';
import 'maplibre-gl/dist/maplibre-gl.css';
import workerUrl from 'maplibre-gl/dist/maplibre-gl-worker.mjs?worker&url';
import { find } from '../../shared/dom.ts';
import { Dots } from './dots.ts';

const COUNT = 300;

setWorkerUrl(workerUrl);
const map = new MapLibre({
  container: 'map',
  zoom: 2,
  // So that the picture can be saved.
  canvasContextAttributes: { preserveDrawingBuffer: true },
  style: {
    version: 8,
    sources: {},
    layers: [{ id: 'ground', type: 'background', paint: { 'background-color': '#0e131d' } }],
  },
});

const button = find('button', HTMLButtonElement);
const output = find('output', HTMLOutputElement);

// The map owns the frames. It lends a slice before it draws, and waiting work asks it to draw again.
// Each dot is one upload, of weight 1.
const manager = new TaskManager({ frames: 'manual', weightPerFrame: 8 });
manager.on('pending', () => map.triggerRepaint());

let dots: Dots;
await map.once('load');
map.addLayer({
  id: 'dots',
  type: 'custom',
  onAdd: (_, gl) => (dots = new Dots(gl, COUNT)),
  prerender: () => void manager.tick(),
  render: (_, view) => dots.draw(view),
});

function addDot(index: number): void {
  const [angle, radius] = [index * 2.4, Math.sqrt(index) * 1.3];
  dots.add([radius * Math.cos(angle), radius * Math.sin(angle)]);
  output.value = String(dots.count);
}

button.addEventListener('click', () => {
  button.disabled = true;
  for (let index = 0; index < COUNT; index++) void manager.run(() => addDot(index));
});

await map.once('idle');
button.disabled = false;
