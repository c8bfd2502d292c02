/** The stage that runs in every loader's workers. */
import { decode } from '../workers/handlers.ts';
import { DECODINGS } from './plan.ts';

export type Decoder = { decode: typeof decode };

/** The handlers, with the result marked to be moved in a library's own way. */
export function decoder(transfer: (value: Int16Array, buffers: ArrayBuffer[]) => unknown) {
  const decodings = new BroadcastChannel(DECODINGS);
  return {
    decode(tile: ArrayBuffer) {
      if (tile.byteLength > 0) decodings.postMessage(null);
      const coordinates = decode(tile);
      return transfer(coordinates, [coordinates.buffer]);
    },
  };
}
