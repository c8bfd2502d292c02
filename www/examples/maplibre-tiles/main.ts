import { Map as MapLibre, setWorkerUrl } from 'maplibre-gl';
import 'maplibre-gl/dist/maplibre-gl.css';
import workerUrl from 'maplibre-gl/dist/maplibre-gl-worker.mjs?worker&url';
import { network } from '../shared/network.ts';
import { boundsOf, regionNamed, templateOf } from '../shared/region.ts';
import { layers } from './layers.ts';
import { addRankedProtocol } from './recipe.ts';

const region = regionNamed('Bangkok');
const bounds = boundsOf(region);

setWorkerUrl(workerUrl);
const map = new MapLibre({
  container: 'map',
  center: [100.52, 13.74],
  zoom: region.zoom,
  minZoom: region.zoom,
  maxBounds: bounds,
  attributionControl: false,
  // So that the picture can be saved.
  canvasContextAttributes: { preserveDrawingBuffer: true },
});
addRankedProtocol(map, network);

const tiles = [`ranked://{z}/{x}/{y}/${templateOf(region)}`];
map.setStyle({
  version: 8,
  sources: { tiles: { type: 'vector', tiles, bounds, minzoom: region.zoom, maxzoom: region.zoom } },
  layers,
});

// For the console.
Object.assign(globalThis, { map });
