import { Frustum, Matrix4, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { MapControls } from 'three/addons/controls/MapControls.js';
import { find } from '../../shared/dom.ts';
import { squaresOf } from '../../tiles/regions.ts';
import { regionNamed } from '../shared/region.ts';
import { createLoader } from './recipe.ts';
import { Tile } from './tile.ts';

const region = regionNamed('Nepal');
const container = find('#map', HTMLDivElement);

// The buffer is preserved so that the picture can be saved.
const renderer = new WebGLRenderer({ alpha: true, preserveDrawingBuffer: true });
renderer.setPixelRatio(devicePixelRatio);
container.append(renderer.domElement);

// One unit is one tile, from the region's north-west corner.
const tiles = squaresOf(region).map(({ path, column, row }) => {
  const tile = new Tile(`../../tiles/data/${path}`);
  tile.position.set(column + 0.5, 0, row + 0.5);
  return tile;
});
const scene = new Scene().add(...tiles);

const camera = new PerspectiveCamera(40);
const controls = new MapControls(camera, renderer.domElement);
Object.assign(controls, { minDistance: 1, maxDistance: 12, maxPolarAngle: 1.2 });
controls.target.set(region.columns / 2, 0, region.rows / 2);
camera.position.set(region.columns / 2, 2.4, region.rows / 2 + 1.8);
controls.update();

const loader = createLoader(renderer, controls.target);
let isStale = true;

function followView(): void {
  isStale = true;
  scene.updateMatrixWorld();
  camera.updateMatrixWorld();
  const view = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  const frustum = new Frustum().setFromProjectionMatrix(view);
  loader.update(tiles.filter((tile) => !tile.material.map && frustum.intersectsObject(tile)));
}

controls.addEventListener('change', followView);
loader.on('task:process', () => (isStale = true));
new ResizeObserver(([{ contentRect }]) => {
  renderer.setSize(contentRect.width, contentRect.height);
  camera.aspect = contentRect.width / contentRect.height;
  camera.updateProjectionMatrix();
  followView();
}).observe(container);

renderer.setAnimationLoop(() => {
  if (isStale) renderer.render(scene, camera);
  isStale = false;
});

// For the console.
Object.assign(globalThis, { controls });
