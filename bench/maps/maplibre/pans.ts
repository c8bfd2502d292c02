import { Fetcher } from 'framelane/fetch';
import { Map as MapLibre, MercatorCoordinate, setWorkerUrl } from 'maplibre-gl';
import type { MapSourceDataEvent } from 'maplibre-gl';
import { addRankedProtocol } from '../../../www/examples/maplibre-tiles/recipe.ts';
import type { Figures, Workload } from '../../harness/protocol.ts';
import { PAN_TIME, PANS, RANKED, VIEW, type PanParams } from './plan.ts';

/** Few pixels, or drawing them without a GPU would be the bottleneck, and not the link. */
const PIXEL_RATIO = 0.125;

function createMap(): MapLibre {
  const container = document.body.appendChild(document.createElement('div'));
  container.style.cssText = `width: ${VIEW.width}px; height: ${VIEW.height}px`;
  setWorkerUrl(new URL('maplibre.worker.js', location.href).href);
  return new MapLibre({ container, pixelRatio: PIXEL_RATIO });
}

/** Times count from the start of the pan. A tile counts once it is parsed, and ready to draw. */
async function pan(map: MapLibre, widths: number) {
  const loadedAt = new Map<string, number>();
  const start = performance.now();
  const listener = map.on('sourcedata', ({ coord }: MapSourceDataEvent) => {
    if (coord) loadedAt.set(nameOf(coord.canonical), performance.now() - start);
  });
  map.panBy([widths * VIEW.width, 0], { duration: PAN_TIME, essential: true });
  await map.once('idle');
  listener.unsubscribe();

  const { x, y } = MercatorCoordinate.fromLngLat(map.getCenter());
  const side = 2 ** map.getZoom();
  const view = map.coveringTiles({ tileSize: 512 }).map(({ canonical }) => nameOf(canonical));
  const times = view.flatMap((name) => loadedAt.get(name) ?? []);
  const centre = loadedAt.get(nameOf({ x: Math.floor(x * side), y: Math.floor(y * side) }));
  if (centre === undefined) throw new Error('the pan did not load the centre tile');
  return { centre, view: Math.max(...times) };
}

const nameOf = ({ x, y }: { x: number; y: number }) => `${x}/${y}`;

export const pans: Workload<PanParams> = (contender) => {
  const map = createMap();
  const errors: unknown[] = [];
  map.on('error', ({ error }) => errors.push(error));
  if (contender === RANKED) addRankedProtocol(map, new Fetcher());
  const prefix = contender === RANKED ? 'ranked://{z}/{x}/{y}/' : '';

  return {
    async prepare({ template, zoom, center }) {
      map.jumpTo({ zoom, center }).setStyle({
        version: 8,
        sources: { tiles: { type: 'vector', tiles: [prefix + template] } },
        layers: [{ id: 'water', type: 'fill', source: 'tiles', 'source-layer': 'water' }],
      });
      await map.once('idle');
    },
    async run() {
      const figures: Figures = {};
      for (const [name, widths] of Object.entries(PANS)) {
        const { centre, view } = await pan(map, widths);
        Object.assign(figures, { [`${name} centre`]: centre, [`${name} view`]: view });
      }
      if (errors.length > 0) throw new AggregateError(errors, `tiles failed: ${String(errors[0])}`);
      return figures;
    },
    dispose: () => map.remove(),
  };
};
