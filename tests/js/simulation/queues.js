/** Queues with random settings, each beside a model of what it has been told. */

import { Pool, TaskGroup, TaskManager, WorkerPool } from 'framelane';
import { now } from '../virtual-time.js';
import { runJob } from './actions.js';
import { MemoryWorker } from './memory-worker.js';

export const PRIORITIES = ['critical', 'essential', 'normal', 'idle'];

const ENDINGS = ['task:cancel', 'task:process', 'worker-task:process'];
const OTHER_EVENTS = [
  'task:retry',
  'task:step',
  'task:overrun',
  'task:stuck',
  'terminate:priority',
  'terminate:all',
  'pending',
  'idle',
];

const sixtyHertz = {
  requestAnimationFrame: (callback) => setTimeout(() => callback(now()), 16),
  cancelAnimationFrame: (handle) => clearTimeout(handle),
};

export const someFrames = ({ pick }) => pick([sixtyHertz, globalThis, 'manual']);
export const someBudget = ({ pick }) => pick([0, 3, 10, 'auto']);
export const someMaxWeight = ({ pick }) => pick([Infinity, 3, 6]);
export const someConcurrency = ({ between, chance }) => (chance(0.2) ? 'auto' : between(1, 6));
export const someRates = ({ between, chance }) =>
  [
    { limit: between(1, 8), per: between(5, 40) },
    { limit: between(2, 12), per: between(5, 40), weighted: true },
  ].filter(() => chance(0.3));

/** Queues differ in their priorities, so a child cannot always follow its parent. */
const somePriorities = ({ pick }) => pick([PRIORITIES, PRIORITIES, ['normal', 'critical']]);

function slotOptions({ pick }, model) {
  model.defaults = { retry: pick([undefined, undefined, 2]), timeout: pick([undefined, 60]) };
  model.grace = pick([0, 10, 200]);
  return { ...model.defaults, grace: model.grace };
}

function workerOptions(world, model) {
  const { between, pick } = world.random;
  Object.assign(model, { size: between(1, 3), frailty: pick([0, 0.02, 0.15]) });
  const create = () => new MemoryWorker(world, model);
  return { create, size: model.size, startTimeout: 50, ...slotOptions(world.random, model) };
}

const CLASSES = { manager: TaskManager, pool: Pool, workers: WorkerPool, group: TaskGroup };

const OPTIONS = {
  manager(world, model) {
    const { random } = world;
    model.workerModel = random.chance(0.5) && world.someQueue('workers');
    return {
      priorities: [...somePriorities(random), 'worker'],
      processLimitTime: someBudget(random),
      weightPerFrame: someMaxWeight(random),
      frames: someFrames(random),
      maxWait: (model.maxWait = random.pick([Infinity, Infinity, 20])),
      workers: model.workerModel ? model.workerModel.queue : workerOptions(world, model),
    };
  },

  pool({ random }, model) {
    return {
      priorities: somePriorities(random),
      concurrency: (model.concurrency = someConcurrency(random)),
      maxWait: (model.maxWait = random.pick([Infinity, Infinity, 20])),
      partitionConcurrency: (model.partitionConcurrency = random.pick([undefined, 1, 2])),
      maxWeight: (model.maxWeight = random.pick([undefined, someMaxWeight(random)])),
      rate: (model.rates = someRates(random)),
      ...slotOptions(random, model),
    };
  },

  workers: (world, model) => ({
    priorities: somePriorities(world.random),
    ...workerOptions(world, model),
  }),

  group(world, model) {
    const { between, chance, pick } = world.random;
    model.partitionOf = pick([undefined, (item) => 'ab'[item % 2]]);
    return {
      concurrency: (model.concurrency = pick([1, 3, Infinity])),
      grace: (model.grace = pick([10, 5000])),
      partition: model.partitionOf && ((item) => (world.meddle(), model.partitionOf(item))),
      partitionConcurrency: (model.partitionConcurrency = between(1, 2)),
      weight: pick([undefined, () => (world.meddle(), between(0, 4))]),
      maxWeight: (model.maxWeight = someMaxWeight(world.random)),
      failures: { minDelay: 5, when: pick([undefined, () => (world.meddleAndMaybeThrow(), true)]) },
      key: (item) => (world.meddle(), item),
      rank: () => (world.meddle(), chance(0.05) ? null : between(-2, 2)),
      run: (item, job) => runJob(world, model.enrolled.get(job), item),
    };
  },
};

export const KINDS = Object.keys(CLASSES);

/** Options as the trace shows them. */
function describe({ ...options }, { workerModel }) {
  if (workerModel) options.workers = workerModel.name;
  if (options.frames === globalThis) options.frames = 'globalThis';
  if (options.frames === sixtyHertz) options.frames = '60 Hz';
  return options;
}

export function addQueue(world, kind) {
  const name = `${kind} ${world.everyQueue.length}`;
  const model = {
    kind,
    name,
    rates: [],
    starts: [],
    underWay: new Set(),
    workers: new Set(),
    holds: new Map(),
  };
  const options = OPTIONS[kind](world, model);
  model.hasBeenAuto = model.concurrency === 'auto';
  if (world.random.chance(0.3)) options.name = name;
  world.note(name, describe(options, model));
  model.queue = new CLASSES[kind](options);
  model.priorities = model.queue.status.map(({ priority }) => priority);
  // A queue without listeners takes shorter paths.
  if (kind === 'group' || world.random.chance(0.7)) listen(world, model);
  world.queues.push(model);
  world.everyQueue.push(model);
}

function listen(world, model) {
  const { queue } = model;
  const enrolled = (model.enrolled = new Map());
  // A shared pool hears of a task after its manager, whose listener may have cancelled it.
  const cancelled = new Set();
  queue.on('task:enroll', (task) => {
    if (cancelled.has(task)) return;
    world.check(!enrolled.has(task), 'a task was announced as enrolled twice');
    const record =
      model.kind === 'group'
        ? world.record(model, { partition: model.partitionOf?.(task.item) })
        : undefined;
    if (record) world.follow(record, task);
    enrolled.set(task, record);
    world.meddleAndMaybeThrow(task);
  });
  for (const event of ENDINGS) {
    queue.on(event, (task) => {
      const early = model.kind === 'workers' && event === 'task:cancel' && !cancelled.has(task);
      world.check(enrolled.delete(task) || early, `${event} came twice, or before task:enroll`);
      if (early) cancelled.add(task);
      const statuses = event === 'task:cancel' ? ['abort'] : ['done', 'error'];
      world.check(statuses.includes(task.status), `${event} came with status ${task.status}`);
      world.meddleAndMaybeThrow(task);
    });
  }
  queue.on('task:start', (task) => {
    // In a pool that a manager shares, the listeners of the one may cancel what the other then hears of.
    world.check(
      task.status === 'running' || model.kind === 'manager',
      `task:start came with status ${task.status}`,
    );
    // To do anything else would come between a start and the checks of it.
    if (world.random.chance(0.02)) world.operate('abortOwn', task);
  });
  queue.on('task:error', (error, task) => {
    world.checkError(error);
    world.meddle(task);
  });
  queue.on('idle', () => {
    const busy = queue.status.some(({ size, running }) => size + running);
    world.check(!busy, `a busy ${model.kind} said that it was idle`);
  });
  for (const event of OTHER_EVENTS) queue.on(event, () => world.meddleAndMaybeThrow());
}
