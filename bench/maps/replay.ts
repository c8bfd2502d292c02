/** Replays a trip over the map, one move in each frame, and waits for the last view. */
import { pick } from '../harness/check.ts';
import { range } from '../harness/numbers.ts';
import type { Workload } from '../harness/protocol.ts';
import { WORKERS, type TileRecord } from '../workers/plan.ts';
import { careful } from './loaders/careful.ts';
import { framelane } from './loaders/framelane.ts';
import { plain } from './loaders/plain.ts';
import { DECODINGS, GESTURE, RENDER, type TripParams } from './plan.ts';
import { measureFramePeriod, nextFrame, whileRendering } from './render-loop.ts';
import { Stages } from './stages.ts';
import { planTrip, tilesInView, type Camera } from './trip.ts';

const loaders = { framelane, 'the stack, plain': plain, 'the stack, with glue': careful };

/** A page makes one trip, since drawn tiles stay drawn. */
export const replay: Workload<TripParams> = async (contender) => {
  const records = (await (await fetch('tiles.json')).json()) as TileRecord[];
  const bytes = await (await fetch('tiles.bin')).arrayBuffer();

  const drawn = new Set<string>();
  let missing = new Set<string>();
  let drawnInView = 0;
  let onComplete: (() => void) | undefined;
  const stages = new Stages({ records, bytes }, ({ key }) => {
    drawn.add(key);
    if (missing.delete(key)) drawnInView++;
    if (missing.size === 0) onComplete?.();
  });

  const loader = pick(loaders, contender)(stages);
  await Promise.all(range(2 * WORKERS).map(() => loader.decode(new ArrayBuffer(0))));
  let decodings = 0;
  const channel = new BroadcastChannel(DECODINGS);
  channel.onmessage = () => decodings++;
  const period = await measureFramePeriod();

  function moveTo(camera: Camera): void {
    const tiles = tilesInView(camera).filter(({ key }) => !drawn.has(key));
    missing = new Set(tiles.map(({ key }) => key));
    loader.update(tiles, camera);
  }

  /** Returns the time from the last move to a complete view. */
  async function travel({ seed, size }: TripParams): Promise<number> {
    const cameraAt = planTrip(seed, size);
    const start = performance.now();
    let time;
    do {
      await nextFrame();
      time = performance.now() - start;
      moveTo(cameraAt(time));
    } while (time < size * GESTURE);
    if (missing.size > 0) await new Promise<void>((resolve) => (onComplete = resolve));
    return performance.now() - start - time;
  }

  return {
    async run(params) {
      const { time, dropped } = await whileRendering(period, RENDER, () => travel(params));
      return {
        time,
        dropped,
        requests: stages.started.requests - drawnInView,
        decodings: decodings - drawnInView,
        drawings: stages.started.drawings - drawnInView,
      };
    },
    dispose() {
      channel.close();
      return loader.dispose();
    },
  };
};
