/** Maps over every kind of source, read in every way. */

import { collect } from '../sources.js';
import { sleep } from '../virtual-time.js';
import { act, someOptions } from './actions.js';

/** Items are the ids of their records, which is all that a worker needs. */
function sourceOf(world, model, options, state) {
  const { between, chance } = world.random;
  function* items() {
    state.open = true;
    try {
      for (let item = 0, length = between(0, 8); item < length; item++) {
        world.meddleAndMaybeThrow();
        yield Object.assign(world.record(model, options), { item }).id;
      }
    } finally {
      state.open = false;
      world.meddle();
    }
  }
  async function* slowItems() {
    for (const id of items()) yield await sleep(between(0, 9), id);
  }
  return chance(0.6) ? items() : slowItems();
}

function read(world, results, use) {
  const { between, chance, pick } = world.random;
  const readers = [
    async () => (await results.toArray()).forEach(use),
    async () => {
      for (const { status, value, reason } of await results.settled()) {
        if (status === 'fulfilled') use(value);
        else world.checkError(reason);
      }
    },
    () =>
      collect(results, async (result) => {
        use(result);
        if (chance(0.3)) await sleep(between(0, 20));
        return chance(0.1) && 'break';
      }),
  ];
  return pick(readers)();
}

export function map(world, subject) {
  const { chance, pick } = world.random;
  const model = world.someQueue('manager', 'pool', 'workers');
  const options = {
    ...someOptions(world, model, subject),
    ordered: chance(0.6),
    buffer: pick([undefined, 1, 3]),
    each: pick([undefined, () => (world.meddleAndMaybeThrow(), {})]),
    onProgress: pick([undefined, () => world.meddleAndMaybeThrow()]),
  };
  world.markParent(options);
  const action = (id, task) => {
    const record = world.records[id];
    if (!record.task) world.follow(record, task);
    return act(world, record, task);
  };
  const state = { open: false };
  const source = sourceOf(world, model, options, state);
  const results = model.queue.map(source, model.kind === 'workers' ? 'work' : action, options);
  let last = -1;
  const use = (result) => {
    world.check(!options.ordered || result.item > last, 'a map broke its order');
    last = result.item;
    result.uses++;
  };
  world.await(`a map in a ${model.kind}`, read(world, results, use));
  world.sources.push(state);
}
