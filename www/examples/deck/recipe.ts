import type { UpdateParameters } from '@deck.gl/core';
import { TileLayer, type _TileLoadProps as Tile } from '@deck.gl/geo-layers';
import { TaskGroup, WorkerPool } from 'framelane';
import { network } from '../shared/network.ts';
import type { handlers, Shapes } from './worker.ts';

const create = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
const workers = new WorkerPool<typeof handlers>({ create });
let [east, north] = [0, 0]; // The view's centre, in a world that is 1 wide.
const tiles = new TaskGroup({
  key: (tile: Tile) => tile.url!,
  rank: ({ index: { x, y, z } }) =>
    Math.hypot((x + 0.5) / 2 ** z - east, 1 - (y + 0.5) / 2 ** z - north),
  async run({ url, index }, parent) {
    const bytes = await (await network.fetch(url!, { parent })).arrayBuffer();
    return workers.run('decode', [bytes, index], { parent, transfer: [bytes] });
  },
});
const getTileData = (tile: Tile) => tiles.request(tile, { signal: tile.signal });

export class RankedTileLayer extends TileLayer<Shapes> {
  static override layerName = 'RankedTileLayer';
  static override defaultProps = { getTileData, maxRequests: 0 };
  override updateState(parameters: UpdateParameters<this>): void {
    super.updateState(parameters);
    for (const tile of this.state.tileset!.tiles) if (!tile.isSelected) tile.abort();
    [east, north] = this.context.viewport.center.map((units) => units / 512);
    tiles.rerank();
  }
}
