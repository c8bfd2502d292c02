/* global spy, map, deck, controls */

import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { toLngLat } from '../../www/examples/shared/region.ts';
import { vectorTiles } from '../../www/tiles/plugin.ts';
import { eachBrowser } from './harness.js';
import { builtSite } from './site.js';

/** How many requests a `Fetcher` starts before any has been answered. */
const SLOTS = 6;

/**
 * Places are in tiles. The view moves to `near`, which keeps most of its tiles, or to
 * `far`, which loses some of the first. `size` makes it hold many more tiles than there are slots.
 */
const EXAMPLES = [
  {
    name: 'maplibre-tiles',
    size: [1600, 1200],
    near: [3192.2, 1890.7],
    far: [3194.3, 1890.7],
    moveTo: (page, [x, y]) =>
      page.evaluate((center) => void map.jumpTo({ center }), toLngLat(x, y, 12)),
  },
  {
    name: 'deck',
    size: [1200, 800],
    near: [2100.9, 3045.3],
    far: [2102.8, 3047.4],
    moveTo: (page, [x, y]) =>
      page.evaluate(
        ([longitude, latitude]) =>
          deck.setProps({ initialViewState: { longitude, latitude, zoom: 12.5 } }),
        toLngLat(x, y, 13),
      ),
  },
  {
    name: 'three',
    size: [800, 500],
    near: [6041.7, 3429.4],
    far: [6045.4, 3428.3],
    moveTo: (page, [x, y]) =>
      page.evaluate(
        (x, z) => {
          const step = controls.target.clone().set(x, 0, z).sub(controls.target);
          controls.target.add(step);
          controls.object.position.add(step);
          controls.update();
        },
        x - 6036,
        y - 3426,
      ),
  },
];

const spyOnPages = {
  name: 'spy',
  transformIndexHtml(_, { path }) {
    const [width, height] = EXAMPLES.find(({ name }) => path.includes(`/${name}/`)).size;
    const source = readFileSync(new URL('pages/renderer-spy.js', import.meta.url), 'utf8');
    return [
      { tag: 'script', children: `{${source}}` },
      { tag: 'style', children: `main { width: ${width}px; height: ${height}px }` },
    ];
  },
};

const site = builtSite(
  EXAMPLES.map(({ name }) => `examples/${name}`),
  [vectorTiles(), spyOnPages],
);

const distanceFrom = (centre) => (tile) =>
  Math.hypot(tile.x + 0.5 - centre[0], tile.y + 0.5 - centre[1]);

eachBrowser((page) => {
  beforeEach(async ({ skip }) => {
    const hasWebGL = await page.evaluate(
      () => !!document.createElement('canvas').getContext('webgl2'),
    );
    skip(page.engine === 'firefox' && !hasWebGL, 'headless Firefox has no WebGL 2 here');
  });

  /** Resolves once the first requests are held, and the others wait behind them. */
  async function open(name) {
    await page.goto(`${site.url}/examples/${name}/`);
    await page.evaluate((slots) => spy.until(() => spy.requests.length >= slots), SLOTS);
  }

  /** Gives the renderer the frames and the messages in which to ask for its tiles. */
  const letViewSettle = () =>
    page.evaluate(async () => {
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve, 700));
    });

  const loadAll = () =>
    page.evaluate(async () => {
      spy.release();
      await spy.until(() => {
        const { requested, loaded, cancelled } = spy.counts();
        return loaded + cancelled === requested;
      });
      const requests = spy.requests.map(({ x, y, state }) => ({ x, y, state }));
      return { requests, errors: spy.errors, ...spy.counts() };
    });

  /** The share of the map's 4 × 4 parts that have more than a plain background. */
  const drawnShare = async () =>
    page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      // deck.gl does not keep its picture between frames.
      globalThis.deck?.redraw('test');
      const context = new OffscreenCanvas(400, 400).getContext('2d');
      context.drawImage(document.querySelector('#map canvas'), 0, 0, 400, 400);
      const parts = Array.from({ length: 16 }, (_, index) =>
        context.getImageData((index % 4) * 100, (index >> 2) * 100, 100, 100),
      );
      const isDrawn = ({ data }) => new Set(new Uint32Array(data.buffer)).size > 3;
      return parts.filter(isDrawn).length / parts.length;
    });
  const expectAllDrawn = () => expect.poll(drawnShare, { timeout: 20_000 }).toBe(1);

  describe.each(EXAMPLES)('$name', ({ name, near, far, moveTo }) => {
    beforeEach(() => open(name));

    test('fills the view with its tiles, and asks for each once', async () => {
      expect(await drawnShare()).toBe(0);
      const { requests, errors } = await loadAll();
      await expectAllDrawn();
      expect(new Set(requests.map(({ x, y }) => `${x}/${y}`)).size).toBe(requests.length);
      expect(errors).toEqual([]);
    });

    test('waiting tiles go by their distance from where the centre has moved', async () => {
      await moveTo(page, near);
      await letViewSettle();
      const started = await page.evaluate(() => spy.requests.length);
      const { requests } = await loadAll();
      const distances = requests.slice(started).map(distanceFrom(near));
      expect(distances.length).toBeGreaterThan(4);
      const rounded = distances.map((distance) => distance.toFixed(3));
      expect(rounded).toEqual(rounded.toSorted((a, b) => a - b));
    });

    test('tiles that leave the view are cancelled, and load when it returns', async () => {
      await moveTo(page, far);
      await letViewSettle();
      const away = await loadAll();
      const aborted = away.requests.filter(({ state }) => state === 'aborted');
      expect(aborted.length).toBeGreaterThan(0);
      // The others were waiting, and never reached the network.
      expect(away.cancelled).toBeGreaterThan(aborted.length);
      expect(away.requests).toHaveLength(away.loaded + aborted.length);

      await moveTo(page, near);
      await letViewSettle();
      const { requests, errors } = await loadAll();
      const [nearest] = aborted.toSorted((a, b) => distanceFrom(near)(a) - distanceFrom(near)(b));
      expect(requests).toContainEqual({ ...nearest, state: 'answered' });
      await expectAllDrawn();
      expect(errors).toEqual([]);
    });
  });

  test.for([
    { status: 404, outcome: 'an empty tile', errors: [] },
    { status: 403, outcome: 'an error', errors: [403] },
  ])('to MapLibre, a $status is $outcome', async ({ status, errors }) => {
    await open('maplibre-tiles');
    const reported = await page.evaluate(async (status) => {
      const reported = new Set();
      map.on('error', ({ error }) => reported.add(error.status));
      spy.release(status);
      await spy.until(() => map.areTilesLoaded());
      return [...reported];
    }, status);
    expect(reported).toEqual(errors);
  });

  test('MapLibre gets a tile twice where it shows two copies of the world', async () => {
    await open('maplibre-tiles');
    const { loaded, errors } = await page.evaluate(async () => {
      const [template] = map.getSource('tiles').tiles;
      const tiles = [template.replace('{z}-{x}-{y}', '12-3188-1888')];
      map.setMaxBounds(null).setMinZoom(0).jumpTo({ zoom: 0 });
      map.addSource('world', { type: 'vector', tiles });
      map.addLayer({ id: 'world', type: 'fill', source: 'world', 'source-layer': 'water' });
      let loaded = 0;
      map.on('sourcedata', ({ sourceId, tile }) => tile && sourceId === 'world' && loaded++);
      await spy.until(() => spy.requests.some(({ x, y }) => x === 3188 && y === 1888));
      spy.release();
      await spy.until(() => map.isSourceLoaded('world'));
      return { loaded, errors: spy.errors };
    });
    expect(loaded).toBeGreaterThan(1);
    expect(errors).toEqual([]);
  });

  test('three.js uploads a backlog of textures at no more than 2 MiB a frame', async () => {
    await open('three');
    await page.evaluate(() => void (globalThis.resumeFrames = spy.holdFrames()));
    const { loaded } = await loadAll();
    const uploads = await page.evaluate(async (loaded) => {
      // Time for the workers to paint, so that more are ready than a frame may take.
      await new Promise((resolve) => setTimeout(resolve, 2000));
      globalThis.resumeFrames();
      await spy.until(() => spy.uploads.reduce((a, b) => a + b, 0) === loaded * 2 ** 20);
      return spy.uploads;
    }, loaded);
    expect(loaded).toBeGreaterThan(20);
    expect(Math.max(...uploads)).toBe(2 * 2 ** 20);
  });
});
