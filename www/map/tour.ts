import type { Camera, View } from './camera.ts';

const STOPS: View[] = [
  { zoom: 5.5, latitude: 46, longitude: 8 },
  { zoom: 4.6, latitude: 22, longitude: 82 },
  { zoom: 5.4, latitude: 35.5, longitude: 134 },
  { zoom: 4.4, latitude: 4, longitude: 114 },
  { zoom: 4.6, latitude: -22, longitude: -50 },
  { zoom: 5.2, latitude: 40, longitude: -79 },
];
const FLIGHT_TIME = 2600;
const REST_TIME = 1600;
/** How far the camera pulls back in the middle of a flight. */
const CLIMB = 1.8;

/** Flies from stop to stop, so that both ways of running can be watched on the same route. */
export class Tour {
  readonly #camera: Camera;
  #leg: { from: View; stop: number; start: number } | undefined;

  constructor(camera: Camera) {
    this.#camera = camera;
  }

  get flying(): boolean {
    return this.#leg !== undefined;
  }

  start(stop = 0): void {
    this.#leg = { from: this.#camera.view, stop, start: performance.now() };
  }

  stop(): void {
    this.#leg = undefined;
  }

  /** Call once per frame. */
  update(): void {
    if (!this.#leg) return;
    const { from, stop, start } = this.#leg;
    const elapsed = performance.now() - start;
    if (elapsed > FLIGHT_TIME + REST_TIME) return this.start((stop + 1) % STOPS.length);

    const progress = (1 - Math.cos(Math.PI * Math.min(elapsed / FLIGHT_TIME, 1))) / 2;
    const mix = (key: keyof View) => from[key] + (STOPS[stop][key] - from[key]) * progress;
    this.#camera.view = {
      zoom: mix('zoom') - CLIMB * 4 * progress * (1 - progress),
      latitude: mix('latitude'),
      longitude: mix('longitude'),
    };
  }
}
