import type { PanZoom } from '../shared/gestures.ts';
import { Camera } from './camera.ts';
import { loader, workers } from './loader.ts';
import { Overview } from './overview.ts';
import { squaresOf, type Region } from './regions.ts';
import { Tile } from './tile.ts';

/** Keeps a tile for each square in view, and tells the loader which those are. */
export class TileMap implements PanZoom {
  readonly tiles = new Map<string, Tile>();
  /** How many tiles have left the view unfinished since the region was last loaded. */
  cancelled = 0;
  readonly #element: HTMLElement;
  readonly #overview: Overview;
  #camera: Camera;

  constructor(element: HTMLElement, overview: HTMLElement, region: Region) {
    this.#element = element;
    this.#overview = new Overview(overview);
    this.#camera = this.#cameraOn(region);
    new ResizeObserver(() => {
      this.#camera.resize(element.clientWidth, element.clientHeight);
      this.#update();
    }).observe(element);
    loader.on('task:cancel', () => this.cancelled++);
    // A tile that has failed is run again by an update, once it has backed off.
    setInterval(() => loader.update(this.tiles.values()), 500);
  }

  visit(region: Region): void {
    this.#camera = this.#cameraOn(region);
    this.reload();
  }

  reload(): void {
    loader.terminateAll();
    // Workers that have failed to start are tried again.
    workers.terminateAll();
    this.cancelled = 0;
    for (const tile of this.tiles.values()) tile.remove();
    this.tiles.clear();
    this.#update();
  }

  pan(dx: number, dy: number): void {
    this.#camera.pan(dx, dy);
    this.#update();
  }

  zoom(factor: number, x: number, y: number): void {
    this.#camera.zoom(factor, x, y);
    this.#update();
  }

  #cameraOn(region: Region): Camera {
    this.#overview.reset(region);
    return new Camera(region, this.#element.clientWidth, this.#element.clientHeight);
  }

  #update(): void {
    const camera = this.#camera;
    for (const square of squaresOf(camera.region)) {
      let tile = this.tiles.get(square.path);
      if (!camera.sees(square)) {
        tile?.remove();
        this.tiles.delete(square.path);
        continue;
      }
      if (!tile) {
        tile = new Tile(square, this.#overview.markerOf(square));
        this.tiles.set(square.path, tile);
        this.#element.append(tile.element);
      }
      tile.place(camera);
    }
    this.#overview.frame(camera);
    loader.update(this.tiles.values());
  }
}
