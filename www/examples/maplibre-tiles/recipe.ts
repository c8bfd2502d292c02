import { TaskGroup } from 'framelane';
import type { Fetcher } from 'framelane/fetch';
import { addProtocol, MercatorCoordinate, type Map, type RequestParameters } from 'maplibre-gl';

/** Loads the tiles of `ranked://{z}/{x}/{y}/https://…`, nearest to the view's centre first. */
export function addRankedProtocol(map: Map, network: Fetcher): void {
  const tiles = new TaskGroup({
    key: ({ url }: RequestParameters) => url,
    rank({ url }) {
      const [z, x, y] = url.split('/').slice(2).map(Number);
      const centre = MercatorCoordinate.fromLngLat(map.getCenter());
      const dx = (x + 0.5) / 2 ** z - centre.x; // The world repeats at every whole number.
      return Math.hypot(dx - Math.round(dx), (y + 0.5) / 2 ** z - centre.y);
    },
    run: ({ url, ...init }, parent) =>
      network.fetch(url.split('/').slice(5).join('/'), { ...init, parent }),
  });
  map.on('move', () => tiles.rerank());
  addProtocol('ranked', async (request, { signal }) => {
    const response = (await tiles.request(request, { signal })).clone();
    const { 'cache-control': cacheControl, expires } = Object.fromEntries(response.headers);
    return { data: await response.arrayBuffer(), cacheControl, expires };
  });
}
